"""Rules that fire on the shape of a message, which no phrase captures."""
