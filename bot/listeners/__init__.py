"""A file a feature. A listener parses, calls the core, renders and answers."""
