"""Writing decisions, proposals and settings on request."""
