"""What needs a person, and what they have approved."""
