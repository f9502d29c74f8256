"""Work that features share. It takes ids, and never a request."""
