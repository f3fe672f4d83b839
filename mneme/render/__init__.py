"""Reports and decisions as text for a terminal, a model or another program."""
