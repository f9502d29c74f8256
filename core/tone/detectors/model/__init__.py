"""The learned signal. Its libraries are slow to load, so it is imported only on demand."""

import os

# ONNX Runtime reports to Microsoft unless this is set before its first import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
