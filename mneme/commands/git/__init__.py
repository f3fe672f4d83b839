"""What a git command does, given the repository that it runs in."""
