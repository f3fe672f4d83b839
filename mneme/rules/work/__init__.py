"""Rules about the work: its commands, and what must go with a change."""
