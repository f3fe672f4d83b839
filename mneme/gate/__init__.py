"""The gate's policy, whatever the host: modes, open findings, failing open and the journal."""
