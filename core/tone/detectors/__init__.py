"""The ways in which a rule can fire: on phrases, on a structure, or on a model."""
