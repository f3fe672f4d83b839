"""The files whose content a command reads by name."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mneme.commands.arguments import Arguments
from mneme.workspace.git.command import GitCommand


class _Reader(NamedTuple):
    options: str = ""  # Those that take a value. The value of `--file` is read too.
    starts_with_script: bool = False  # Its first operand is a pattern or a script, unless an option gives that.
    ends_with_target: bool = False  # Its last operand is written, unless an option names the target.
    is_viewer: bool = False  # It prints the text as it is.


_SEARCH = (
    "-e|--regexp= -f|--file= -m|--max-count= -A|--after-context= -B|--before-context= -C|--context= "
    "--include= --exclude= --exclude-dir= --exclude-from= --label="
)
_RIPGREP = f"{_SEARCH} -g|--glob= --iglob= -t|--type= -T|--type-not= -r|--replace= --ignore= --ignore-file= -j="
_TABLE = {
    "cat less more bat batcat nl pr": _Reader(is_viewer=True),
    "head tail": _Reader("-n|--lines= -c|--bytes=", is_viewer=True),
    "sed gsed": _Reader(
        "-e|--expression|--regexp= -f|--file= -i|--in-place? -l=", starts_with_script=True, is_viewer=True
    ),
    "grep egrep fgrep zgrep": _Reader(_SEARCH, starts_with_script=True),
    "rg ag ack": _Reader(_RIPGREP, starts_with_script=True),
    "awk gawk mawk": _Reader("-f|--file= -F= -v=", starts_with_script=True),
    "jq yq": _Reader("-f|--from-file|--file= --arg= --argjson=", starts_with_script=True),
    "sort": _Reader("-o|--output= -k|--key= -t|--field-separator="),
    "base64 base32": _Reader("-o|--output= -w|--wrap="),
    "cut paste": _Reader("-d|--delimiter= -f|--fields="),
    "diff": _Reader("-x|--exclude= -X|--exclude-from= -I= --label="),
    "cp scp": _Reader("-t|--target-directory= -S|--suffix=", ends_with_target=True),
    "tac rev uniq comm join cmp sdiff od xxd hexdump strings column fold fmt expand zcat": _Reader(),
    "vi vim view nvim nano": _Reader("-c="),
}
_READERS = {name: reader for names, reader in _TABLE.items() for name in names.split()}
_NAMES_ONLY = ("--name-only", "--name-status", "--stat", "--numstat", "--shortstat", "--quiet", "-s", "--no-patch")


def files_read_by(words: Sequence[str]) -> list[str]:
    """Their names as they are written. A program that is not known reads none."""
    program, arguments = words[0], words[1:]
    if git := GitCommand.parse(words):
        return _read_by_git(git)
    if program in ("source", "."):
        return list(arguments[:1])
    if program == "dd":
        return [word.removeprefix("if=") for word in arguments if word.startswith("if=")]
    if program == "openssl":
        return [name for option, name in pairwise(arguments) if option == "-in" and arguments[0] != "x509"]
    reader = _READERS.get(program)
    if reader is None:
        return []
    given = Arguments.parse(arguments, reader.options)
    if given.has("--help", "--files") or (reader.is_viewer and given.has("--in-place")):
        return []
    names = given.operands
    if reader.starts_with_script and not given.has("--regexp", "--file"):
        names = names[1:]
    if reader.ends_with_target and not given.has("--target-directory"):
        names = names[:-1]
    return [name for name in (*names, *given.values("--file")) if name not in ("", "-")]


def is_viewer(program: str) -> bool:
    return program in _READERS and _READERS[program].is_viewer


def _read_by_git(git: GitCommand) -> list[str]:
    if git.has(*_NAMES_ONLY):
        return []
    if git.verb == "grep":
        return list(git.paths or git.operands[1:])
    if git.verb == "cat-file" and git.has("-e", "-t"):
        return []
    if git.verb in ("show", "cat-file", "diff", "blame") or (git.verb == "log" and git.has("-p", "--patch")):
        # In `HEAD:.env`, the path follows the revision. `:!.env` and `:(exclude).env` leave it out.
        named = [word for word in git.arguments if not word.startswith((":!", ":^", ":("))]
        return [word.rpartition(":")[2] for word in named if not word.endswith(":")]
    return []
