"""The database: labels and the few facts around them, never any message text."""
