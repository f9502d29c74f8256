"""Labels and what is counted from them. People label, and this only counts."""
