"""Working out what a tool call would change, without running it."""
