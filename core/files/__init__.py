"""Files in; messages and threads out."""
