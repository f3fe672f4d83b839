"""Reading a project's decisions and configuration."""
