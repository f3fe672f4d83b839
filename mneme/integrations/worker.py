"""A plugin that was copied from release 0.1.0 looks for this file, to tell this package from the peer's."""
