"""Rules about what code may import."""
