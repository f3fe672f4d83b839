"""VS Code, in Copilot's agent mode."""
