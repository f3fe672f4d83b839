"""Hermes Agent: its payloads, its file tools, its worker, and installing its plugin."""
