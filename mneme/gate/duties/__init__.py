"""What an agent owes besides clean files: commands to run, and guides to read."""
