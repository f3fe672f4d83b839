"""Choosing the decisions that the model is told. Ranking never decides enforcement."""
