"""The optional rewriter: its client, its prompt, and the checks on what it answers."""
