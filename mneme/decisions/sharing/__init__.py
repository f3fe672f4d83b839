"""Rules that are copied in from a pack or from another repository."""
