"""What the gate does with each event."""
