"""Is this the agent's to mend? The project without the agent's work."""
