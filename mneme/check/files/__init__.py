"""Applying rules to one file's text."""
