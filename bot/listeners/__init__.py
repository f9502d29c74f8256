"""A file a feature. Each names its `FEATURES`, and has a `register` for the router."""
