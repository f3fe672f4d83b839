"""Translation between the gate and its hosts."""
