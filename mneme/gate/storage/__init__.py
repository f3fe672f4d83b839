"""What the gate saves: conversations, approvals and the journal."""
