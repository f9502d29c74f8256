"""A stand-in for Slack on loopback. The demo page and the tests share it."""
