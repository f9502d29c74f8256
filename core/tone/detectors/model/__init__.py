"""The learned signal. It needs the `semantic` extra, so it is imported only on demand."""
