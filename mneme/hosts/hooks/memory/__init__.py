"""What the hooks remember outside any one conversation's state, in tables that all of a user's servers share."""
