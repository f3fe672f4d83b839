"""The commit messages, branch names and pull requests that a command or a tool would write."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from mneme.commands.arguments import Arguments
from mneme.model import UNKNOWN, Message, Part, ToolUse
from mneme.workspace.git.command import GitCommand

ReadFile = Callable[[str], str]  # The text of a file, or with `-` of the standard input. It may hold UNKNOWN.

SIGN_OFF = f"Signed-off-by: {UNKNOWN}"

_GH = (
    "-t|--title= -b|--body= -F|--body-file= -R|--repo= -B|--base= -H|--head= -l|--label= -a|--assignee= "
    "-r|--reviewer= -m|--milestone= -p|--project= -T|--template= -n|--name= --subject|--title= -A|--author-email="
)
_API = "-X|--method= -f|--raw-field= -F|--field= -H|--header= -q|--jq= -t|--template= --input="
_PULL_REQUEST_ENDPOINT = re.compile(r"(repos/[^/]+/[^/]+/pulls|projects/[^/]+/merge_requests)(/[^/]+)?$")
_GLAB = (
    "-t|--title= -d|--description= -R|--repo= -b|--target-branch= -s|--source-branch= -l|--label= -a|--assignee= "
    "-m|--milestone= -H|--head= -i|--related-issue= --squash-message="
)
_NAMING_OPTIONS = {
    "checkout": ("-b", "-B", "--orphan"),
    "switch": ("-c", "-C", "--create", "--force-create", "--orphan"),
    "worktree": ("-b", "-B"),
}
_PUSHED_UNDER_A_NAME = re.compile(r"\+?(?:[^:*]+:refs/heads/|(?:HEAD|@):(?!refs/|main$|master$))(?P<name>[^*]+)")
_RENAMING = ("-m", "-M", "--move", "-c", "-C", "--copy")
# With any other option, `git branch` lists, deletes or sets up branches that are there.
_WHILE_CREATING = {"-f", "--force", "-t", "--track", "--no-track", "-q", "--quiet", "--create-reflog", *_RENAMING}

# The tools of GitHub's and GitLab's MCP servers, and what each of their arguments is.
_PULL_REQUEST = {"title": Part.PR_TITLE, "body": Part.PR_BODY, "description": Part.PR_BODY}
_TOOLS = {
    r"(create|update)_(pull|merge)_request": _PULL_REQUEST,
    r"create_branch": {"branch": Part.BRANCH},
    r"create_or_update_file|push_files|delete_file": {"message": Part.COMMIT, "commit_message": Part.COMMIT},
}
_OPENING_TOOLS = {"create_pull_request": ("gh", "pr", "create"), "create_merge_request": ("glab", "mr", "create")}


def written_by_command(words: Sequence[str], read: ReadFile) -> tuple[Message, ...]:
    if words[0] not in ("git", "gh", "glab") or "--help" in words:
        return ()
    if git := GitCommand.parse(words):
        return tuple(_by_git(git, read))
    return tuple(_by_gh(words, read) if words[0] == "gh" else _by_glab(words, read))


def written_by_tool(use: ToolUse) -> Iterator[Message]:
    """A server may be given any name, so its tools are known by their own."""
    for pattern, parts in _TOOLS.items():
        if _is_tool(use, pattern):
            texts = {part: use.arguments[name] for name, part in parts.items() if name in use.arguments}
            if command_like(use):
                texts.setdefault(Part.PR_BODY, "")
            yield from (Message(part, text) for part, text in texts.items() if isinstance(text, str))


def command_like(use: ToolUse) -> tuple[str, ...]:
    """For a tool that opens a pull request, the command that does the same."""
    return next((words for name, words in _OPENING_TOOLS.items() if _is_tool(use, name)), ())


def _is_tool(use: ToolUse, pattern: str) -> bool:
    return any(re.fullmatch(rf".*/(\w+_)?({pattern})", name) for name in use.names)


def _by_git(git: GitCommand, read: ReadFile) -> Iterator[Message]:
    if git.verb == "commit" and not git.has("--fixup", "--squash", "--dry-run", "-h"):
        text = _commit_message(git, read)
        if text != UNKNOWN or git.has("-m", "--message", "-F", "--file"):
            yield Message(Part.COMMIT, text)
    elif git.verb == "push" and not git.has("-n", "--dry-run"):
        yield from _by_push(git)
    elif name := _new_branch(git):
        yield Message(Part.BRANCH, name)


def _by_push(git: GitCommand) -> Iterator[Message]:
    for refspec in git.arguments[1:]:
        if named := _PUSHED_UNDER_A_NAME.fullmatch(refspec):
            yield Message(Part.BRANCH, named["name"])
    # GitLab opens the merge request that a push's options describe.
    given = dict(option.partition("=")[::2] for option in git.values("-o", "--push-option"))
    body = given.get("merge_request.description")
    yield from _pull_request(given.get("merge_request.title"), body and body.replace("\\n", "\n"))


def _commit_message(git: GitCommand, read: ReadFile) -> str:
    file = git.value("-F", "--file")
    paragraphs = [read(file)] if file else git.values("-m", "--message") or [UNKNOWN]
    trailers = [re.sub(r"\s*[=:]\s*", ": ", trailer, count=1) for trailer in git.values("--trailer")]
    if git.has("-s", "--signoff"):
        trailers.insert(0, SIGN_OFF)
    if trailers:
        paragraphs.append("\n".join(trailers))
    return "\n\n".join(paragraph.rstrip() for paragraph in paragraphs)


def _new_branch(git: GitCommand) -> str | None:
    if git.verb == "worktree" and len(git.operands) == 2 and not git.has("-b", "-B", "-d", "--detach"):
        subcommand, folder = git.operands  # With no branch named, it is called as the folder is.
        return posixpath.basename(folder.rstrip("/")) if subcommand == "add" else None
    if git.verb in _NAMING_OPTIONS:
        name = git.value(*_NAMING_OPTIONS[git.verb])
        is_the_remotes = any(start in (f"origin/{name}", f"upstream/{name}") for start in git.operands)
        return None if is_the_remotes else name
    if git.verb == "stash" and git.operands[:1] == ("branch",):
        return next(iter(git.operands[1:]), None)
    if git.verb == "branch" and git.operands and all(name in _WHILE_CREATING for name, _ in git.options):
        return git.operands[-1] if git.has(*_RENAMING) else git.operands[0]
    return None


def _by_gh(words: Sequence[str], read: ReadFile) -> Iterator[Message]:
    if list(words[1:2]) == ["api"]:
        yield from _by_api(Arguments.parse(words[2:], _API), read)
        return
    given = Arguments.parse(words[1:], _GH)
    file = given.value("--body-file")
    title, body = given.value("--title"), read(file) if file else given.value("--body")
    match given.operands:
        case ["pr", "create" | "new" | "edit", *_]:
            yield from _pull_request(title, body)
        case ["pr", "merge", *_] if given.has("-s", "--squash") and (title or body):
            yield Message(Part.COMMIT, f"{title or UNKNOWN}\n\n{UNKNOWN if body is None else body}")
        case ["issue", "develop", *_] if name := given.value("--name"):
            yield Message(Part.BRANCH, name)


def _by_api(given: Arguments, read: ReadFile) -> Iterator[Message]:
    if not given.operands or not _PULL_REQUEST_ENDPOINT.search(given.operands[0]):
        return
    file = given.value("--input")
    fields = _texts_in_json(read(file)) if file else {}
    for option, written in given.options:
        name, _, value = (written or "").partition("=")
        if option in ("--field", "--raw-field"):
            fields[name] = read(value[1:]) if option == "--field" and value.startswith("@") else value
    yield from _pull_request(fields.get("title"), fields.get("body", fields.get("description")))


def _texts_in_json(text: str) -> dict[str, str]:
    try:
        given = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return {name: value for name, value in given.items() if isinstance(value, str)} if isinstance(given, dict) else {}


def _by_glab(words: Sequence[str], read: ReadFile) -> Iterator[Message]:
    if list(words[1:2]) == ["api"]:
        yield from _by_api(Arguments.parse(words[2:], _API), read)
        return
    given = Arguments.parse(words[1:], _GLAB)
    match given.operands:
        case ["mr", "create" | "new" | "update", *_]:
            body = given.value("--description")
            yield from _pull_request(given.value("--title"), None if body == "-" else body)  # `-` opens an editor.
        case ["mr", "merge" | "accept", *_] if text := given.value("--squash-message"):
            yield Message(Part.COMMIT, text)


def _pull_request(title: str | None, body: str | None) -> Iterator[Message]:
    if title is not None:
        yield Message(Part.PR_TITLE, title)
    if body is not None:
        yield Message(Part.PR_BODY, body)
