"""Results in, Block Kit out. Nothing here does any I/O."""
