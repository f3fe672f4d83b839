"""Where a project keeps its decisions unless it says otherwise. The hook's client reads this, so it imports nothing."""

POINTER_FILE = ".adr-dir"
USUAL_FOLDERS = ("adrs", "adr", "doc/adr", "docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions")
