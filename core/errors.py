"""Failures whose message is written for the person who will read it."""


class ToneCheckError(Exception):
    """An error to show to the person who asked. Never log its message: it may quote them."""


class InputError(ToneCheckError, ValueError):
    """A text, count, link, file or setting cannot be used as given."""


class StorageError(ToneCheckError):
    """The database could not be opened, read or written."""
