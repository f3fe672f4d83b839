"""The agents that the gate runs in. Each is one module or folder, which defines `HOST`, and one row here."""

TYPE_CHECKING = False  # Every hook imports this package, and `typing` would take a third of its time.
if TYPE_CHECKING:
    from mneme.hosts.host import Host

HOSTS = {
    "hermes": "mneme.hosts.hermes.host",
    "claude": "mneme.hosts.claude.host",
    "codex": "mneme.hosts.codex.host",
    "gemini": "mneme.hosts.gemini.host",
    "copilot": "mneme.hosts.copilot.host",
    "opencode": "mneme.hosts.opencode.host",
    "vscode": "mneme.hosts.vscode.host",
    "cursor": "mneme.hosts.cursor.host",
}


def load(name: str) -> "Host":
    from importlib import import_module

    host: Host = import_module(HOSTS[name]).HOST
    return host
