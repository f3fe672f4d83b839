"""Rules about which files exist, and which may change."""
