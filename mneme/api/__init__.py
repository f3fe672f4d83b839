"""What programs and agents call: the library's Gate, and the agent's tools."""
