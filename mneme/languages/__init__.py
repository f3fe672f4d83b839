"""What source text says: its imports and what they resolve to, its calls and its comments."""
