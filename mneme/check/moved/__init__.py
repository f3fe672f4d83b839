"""What a move does to rules: it can leave one with nothing to hold, or make an unchanged import break one."""
