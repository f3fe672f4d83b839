"""How rules are written in a Markdown file."""
