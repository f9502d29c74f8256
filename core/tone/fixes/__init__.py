"""Turning a rule's fix into an edit that leaves a whole sentence."""
