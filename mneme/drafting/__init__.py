"""From what a project has already written to proposed rules, and what a rule would do if it were accepted."""
