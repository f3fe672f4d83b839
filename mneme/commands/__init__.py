"""What a command means, however it is spelt: its program, subcommand, options and operands."""
