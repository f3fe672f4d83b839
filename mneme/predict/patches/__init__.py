"""Applying the patch formats that agents write."""
