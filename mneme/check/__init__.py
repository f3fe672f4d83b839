"""From rules and changes to a report."""
