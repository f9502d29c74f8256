"""Reading text: Slack's markup, the writer's own prose, and its language."""
