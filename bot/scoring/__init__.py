"""Scoring text for many people at once: the loaded rules, and the queue in front of them."""
