"""May this be published? Commits and pushes, judged from git alone."""
