"""Read-only git: questions to a repository, and its commits and index as trees."""
