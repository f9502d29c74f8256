"""The learned signal. Its libraries are slow to load, so it is imported only on demand."""
