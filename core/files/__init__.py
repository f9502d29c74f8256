"""Reading tables, workbooks and Slack exports as messages, labels and threads."""
