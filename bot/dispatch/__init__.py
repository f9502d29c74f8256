"""Routing each Slack payload to its listener, delivering the answer, and logging the outcome."""
