"""What runs for each event of a host: the hook's client, and the resident server that it finds by its address."""
