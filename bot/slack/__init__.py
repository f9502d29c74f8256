"""Slack itself: the client, its errors, and the names and links that it uses."""
