"""The same results as in Slack, for a terminal or a script."""
