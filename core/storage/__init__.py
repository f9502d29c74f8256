"""The database: labels, reasons and a few ids and times. It never holds a message's text."""
