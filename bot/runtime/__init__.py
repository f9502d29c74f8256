"""The running process: its ways in from Slack, its background work, and its log."""
