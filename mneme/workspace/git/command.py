"""A git command, parsed once."""

from collections.abc import Sequence
from typing import NamedTuple

# Git's own options that take the next word as their value.
_GLOBAL_VALUES = {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"}

# For each subcommand, the options that take the next word as their value.
_VALUES = {
    "add": "--chmod --pathspec-from-file",
    "branch": "-u --set-upstream-to --sort --format --points-at",
    "checkout": "-b -B --orphan --conflict --pathspec-from-file",
    "cherry-pick": "-m --mainline -X --strategy-option --strategy --cleanup",
    "clean": "-e --exclude",
    "commit": "-m --message -F --file -C --reuse-message -c --reedit-message -t --template --author --date "
    "--cleanup --fixup --squash --trailer --pathspec-from-file",
    "diff": "-S -G -I",
    "fetch": "--depth -j --jobs -o --server-option --upload-pack",
    "grep": "-e -f -A -B -C -m --max-count --max-depth --context",
    "log": "-S -G -n --grep --author",
    "merge": "-m --message -F --file -s --strategy -X --strategy-option --cleanup --into-name",
    "pull": "-s --strategy -X --strategy-option --depth -o --server-option --upload-pack",
    "push": "-o --push-option --repo --receive-pack --exec --recurse-submodules",
    "rebase": "--onto -s --strategy -X --strategy-option -x --exec",
    "reset": "--pathspec-from-file",
    "restore": "-s --source --conflict --pathspec-from-file",
    "revert": "-m --mainline -X --strategy-option --strategy --cleanup",
    "stash": "-m --message --pathspec-from-file",
    "switch": "-c --create -C --force-create --orphan --conflict",
    "tag": "-m --message -F --file -u --local-user --sort --format --points-at --cleanup",
    "worktree": "-b -B --reason",
}

Options = tuple[tuple[str, str], ...]  # Each name as it was spelt, with its value or "".


class GitCommand(NamedTuple):
    global_options: Options
    verb: str
    options: Options
    operands: tuple[str, ...]  # Those before `--`.
    paths: tuple[str, ...]  # Those after it.

    @classmethod
    def parse(cls, words: Sequence[str]) -> "GitCommand | None":
        """None if the words are not git with a subcommand."""
        if not words or words[0] != "git":
            return None
        remaining = list(words[1:])
        global_options: list[tuple[str, str]] = []
        while remaining and remaining[0].startswith("-"):
            global_options += _take_options(remaining, _GLOBAL_VALUES)
        if not remaining:
            return None
        verb = remaining.pop(0)
        with_values = set(_VALUES.get(verb, "").split())
        options: list[tuple[str, str]] = []
        operands: list[str] = []
        while remaining and remaining[0] != "--":
            if remaining[0].startswith("-") and remaining[0] != "-":
                options += _take_options(remaining, with_values)
            else:
                operands.append(remaining.pop(0))
        return cls(tuple(global_options), verb, tuple(options), tuple(operands), tuple(remaining[1:]))

    @property
    def arguments(self) -> tuple[str, ...]:
        return (*self.operands, *self.paths)

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]

    def value(self, *names: str) -> str | None:
        """Where an option is repeated, the last one counts."""
        values = self.values(*names)
        return values[-1] if values else None


def _take_options(remaining: list[str], with_values: set[str]) -> list[tuple[str, str]]:
    """Remove the first word, and the next if that is its value."""
    word = remaining.pop(0)
    if word.startswith("--"):
        typed, equals, value = word.partition("=")
        name = _in_full(typed, with_values)
        if not equals and name in with_values and remaining:
            value = remaining.pop(0)
        return [(name, value)]
    options: list[tuple[str, str]] = []
    for position, letter in enumerate(word[1:], start=2):
        name = "-" + letter
        if name in with_values:
            value = word[position:] or (remaining.pop(0) if remaining else "")
            return [*options, (name, value)]
        options.append((name, ""))
    return options


def _in_full(name: str, with_values: set[str]) -> str:
    """Git takes `--mess` for `--message`. It refuses a start that two options share, unless one is just that."""
    longer = [option for option in with_values if option.startswith(name)]
    return longer[0] if len(longer) == 1 and name not in ("--force", "--set-upstream") else name
