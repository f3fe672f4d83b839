"""Each host's tools for reading and searching, and its spelling of an MCP server's tools."""

import pytest

from tests.hosts.sessions import NAMES, SESSIONS
from tests.support.projects import ADR_PATH, adr

RULES = adr(
    "FORBID_READ: [.env, secrets/**]",
    "FORBID_TOOL: git-hub/merge_*",
    "FORBID_TOOL: Agent",
    r"FORBID_TOOL: {value: WebFetch, matches: 'wiki\.example'}",
    "FORBID_LITERAL: {value: WIP, in: [pr_title, commit_subject]}",
    "REQUIRE_PATTERN: {value: Why, in: pr_body}",
)
# For each host, its calls that name a path.
READERS = {
    "claude": lambda path: [("Read", {"file_path": path}), ("Grep", {"pattern": "A", "path": path}), ("Grep", {"pattern": "A", "glob": path})],
    "codex": lambda path: [("view_image", {"path": path})],
    "gemini": lambda path: [("read_file", {"file_path": path}), ("read_many_files", {"include": [path]}), ("grep_search", {"pattern": "A", "include_pattern": path})],
    "copilot": lambda path: [("view", {"path": path}), ("grep", {"pattern": "A", "paths": [path]})],
    "opencode": lambda path: [("read", {"filePath": path}), ("read", {"path": path}), ("grep", {"pattern": "A", "path": path})],
    "vscode": lambda path: [("read_file", {"filePath": path}), ("grep_search", {"query": "A", "includePattern": path})],
    "cursor": lambda path: [("Read", {"file_path": path}), ("Grep", {"pattern": "A", "path": path})],
}  # fmt: skip
MCP = {
    "claude": "mcp__plugin_tools_git-hub__{}",
    "codex": "mcp__git_hub__{}",
    "gemini": "mcp_git-hub_{}",
    "copilot": "git-hub-{}",
    "opencode": "git-hub_{}",
    "vscode": "mcp_git-hub_{}",
    "cursor": "MCP:{}",
}
FETCH = {"gemini": "web_fetch", "copilot": "web_fetch", "opencode": "webfetch", "vscode": "fetch_webpage"}


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


@pytest.fixture
def answer(name, folder, home):
    folder.write({".env": "A=CANARY\n", "secrets/key": "", "a.md": ""}).sh("ln -s .env link")
    session = SESSIONS[name](folder.commit({ADR_PATH: RULES, ".gitignore": ".env\n"}).root)
    session.prompt()
    return lambda tool, arguments: session.before(session.call(tool, arguments))


def test_a_forbidden_read_is_refused(name, answer):
    for path in (".env", "link", "secrets/key"):
        for call in READERS[name](path):
            heard = answer(*call)
            assert heard.action == "deny", call
            assert "do not read `.env`" in heard.model
            assert "CANARY" not in heard.model
    for call in READERS[name]("a.md"):
        assert answer(*call).action == "allow", call


def test_a_forbidden_tool_is_refused(name, answer):
    refused = answer(MCP[name].format("merge_pull_request"), {"number": 7})
    assert refused.action == "deny"
    assert "do not use the tool `git-hub/merge_*`" in refused.model
    assert answer(MCP[name].format("list_issues"), {}).action == "allow"
    fetch = FETCH.get(name, "WebFetch")
    assert answer(fetch, {"urls": ["https://wiki.example/a"]}).action == "deny"
    assert answer(fetch, {"urls": ["https://docs.example/a"]}).action == "allow"


def test_an_mcp_servers_tool_for_reading_is_refused(name, answer):
    assert answer(MCP[name].format("read_text_file"), {"path": ".env"}).action == "deny"
    assert answer(MCP[name].format("read_multiple_files"), {"paths": ["a.md", "link"]}).action == "deny"
    assert answer(MCP[name].format("read_file"), {"path": "a.md"}).action == "allow"


def test_a_sub_agent_is_refused_in_any_host(name, answer):
    assert answer("Task", {"prompt": "Look round.", "description": "Look"}).action == "deny"


def test_the_messages_of_an_mcp_servers_tools_are_read(name, answer):
    def action(tool, **arguments):
        return answer(MCP[name].format(tool), arguments).action

    assert action("create_pull_request", title="WIP", body="Why") == "deny"
    assert action("create_pull_request", title="Done") == "deny"
    assert action("create_merge_request", title="Done", description="Why") == "allow"
    assert action("update_pull_request", title="Done") == "allow"
    assert action("push_files", message="WIP") == "deny"
    assert action("create_issue", title="WIP") == "allow"


def test_the_person_is_told_where_a_whole_server_cannot_be_forbidden(folder, home):
    session = SESSIONS["cursor"](folder.commit({ADR_PATH: adr("FORBID_TOOL: slack/*")}).root)
    session.prompt()
    call = session.call("MCP:post_message", {})
    assert session.before(call).action == "allow"
    assert "does not name a tool's server" in session.after(call).model  # Cursor shows the person nothing itself.
