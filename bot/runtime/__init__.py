"""The server process: its HTTP and websocket transports, background tasks, signals and logs."""
