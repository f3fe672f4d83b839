"""Writing the gate into a host's files, and taking it out again, with the rest of them left as it was."""
