"""Walking a PowerShell command over an overlay, without running it. Other programs go to the shell's handlers."""
