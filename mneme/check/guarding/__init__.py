"""Keeping a policy from being weakened unasked."""
