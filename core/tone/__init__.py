"""The passive-aggression score: rules as data, read by one engine."""
