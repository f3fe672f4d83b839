"""What the hosts that start a process for each event have in common."""
