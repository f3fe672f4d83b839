"""A module for each language whose imports and calls are read, and what several of them share."""
