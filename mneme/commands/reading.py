"""The files whose content a command reads by name."""

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from mneme.commands.arguments import Arguments
from mneme.model import ToolUse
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
_RIPGREP = (
    f"{_SEARCH} -g|--glob|--iglob|--include= -t|--type= -T|--type-not= -r|--replace= --ignore= --ignore-file= "
    "-j|--threads= -d|--max-depth= -M|--max-columns= -E|--encoding= --max-filesize= --sort= --sortr= --color= "
    "--colors= --engine= --type-add= --pre="
)
_YQ = "--from-file|--file= --expression|--regexp= -o|--output-format= -p|--input-format= -I|--indent="
_TABLE = {
    "cat less more bat batcat nl pr": _Reader(is_viewer=True),
    "head tail": _Reader("-n|--lines= -c|--bytes=", is_viewer=True),
    "sed gsed": _Reader(
        "-e|--expression|--regexp= -f|--file= -i|--in-place? -l=", starts_with_script=True, is_viewer=True
    ),
    "grep egrep fgrep zgrep ggrep": _Reader(_SEARCH, starts_with_script=True),
    "rg ag ack": _Reader(_RIPGREP, starts_with_script=True),
    "awk gawk mawk": _Reader("-f|--file= -F= -v=", starts_with_script=True),
    "jq": _Reader("-f|--from-file|--file= --arg= --argjson= --indent= -L=", starts_with_script=True),
    "yq": _Reader(_YQ, starts_with_script=True),
    "sort": _Reader("-o|--output= -k|--key= -t|--field-separator="),
    "base64 base32": _Reader("-o|--output= -w|--wrap="),
    "cut paste": _Reader("-d|--delimiter= -f|--fields="),
    "diff": _Reader("-x|--exclude= -X|--exclude-from= -I= --label="),
    "cp install": _Reader("-t|--target-directory= -S|--suffix= -m|--mode=", ends_with_target=True),
    "scp": _Reader("-i= -F= -o= -P= -J=", ends_with_target=True),
    "rsync": _Reader("-e|--rsh= -f|--filter= --exclude= --exclude-from= --include|--pattern=", ends_with_target=True),
    "iconv": _Reader("-f|--from-code= -t|--to-code= -o|--output="),
    "shuf": _Reader("-n|--head-count= -o|--output="),
    "gzip bzip2 xz json.tool": _Reader(),
    "tac rev uniq comm join cmp sdiff od xxd hexdump strings column fold fmt expand zcat": _Reader(),
    "vi vim view nvim nano": _Reader("-c="),
}
_READERS = {name: reader for names, reader in _TABLE.items() for name in names.split()}
_TAR = "-c|--create -f|--file= -C|--directory= -T|--files-from= -X|--exclude-from= --exclude="
_CURL = "-d|--data-binary|--json|--data= -F|--form= -T|--upload-file= -H= -o= -u= -X="
_READING_TOOL = re.compile(r".*/read_(text_|media_|multiple_)?files?")
_NAMES_ONLY = ("--name-only", "--name-status", "--stat", "--numstat", "--shortstat", "--quiet", "-s", "--no-patch")


def files_read_by(words: Sequence[str]) -> list[str]:
    """Their names as they are written. A program that is not known reads none."""
    program, arguments = words[0], words[1:]
    if git := GitCommand.parse(words):
        return _read_by_git(git)
    if program in _READERS:
        return _read_by(_READERS[program], _without_extras(program, list(arguments)))
    return [name for name in _read_by_other(program, list(arguments)) if name not in ("", "-")]


def _without_extras(program: str, arguments: list[str]) -> list[str]:
    """Less yq's subcommand, and with one value for each of jq's options that take a name and a value."""
    if program == "yq" and arguments[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]):
        return arguments[1:]
    if program != "jq":
        return arguments
    return [word for before, word in pairwise(["", *arguments]) if before not in ("--arg", "--argjson")]


def _read_by(reader: _Reader, arguments: list[str]) -> list[str]:
    given = Arguments.parse(arguments, reader.options)
    if given.has("--help", "--files") or (reader.is_viewer and given.has("--in-place")):
        return []
    names = given.operands
    if reader.starts_with_script and not given.has("--regexp", "--file"):
        names = names[1:]
    if reader.ends_with_target and not given.has("--target-directory"):
        names = names[:-1]
    picked = _picked(given.values("--include"), names)
    return [name for name in (*names, *picked, *given.values("--file")) if name not in ("", "-")]


def _picked(globs: list[str], folders: list[str]) -> list[str]:
    """A search that picks its files with `.env` or `.env*` names them as plainly as an operand does."""
    names = [glob.removeprefix("**/").rstrip("*") for glob in globs if not glob.startswith("!")]
    return [posixpath.join(folder, name) for folder in folders or ["."] for name in names if name]


def _read_by_other(program: str, arguments: list[str]) -> list[str]:
    match program, arguments:
        case "source" | ".", [name, *_]:
            return [name]
        case "dd", _:
            return [word.removeprefix("if=") for word in arguments if word.startswith("if=")]
        case "openssl", [subcommand, *_] if subcommand != "x509":
            return [name for option, name in pairwise(arguments) if option == "-in"]
        case "xargs", ["-a" | "--arg-file", name, *_]:
            return [name]
        case "gh", ["gist", "create" | "new", *rest]:
            return Arguments.parse(rest, "-d|--desc= -f|--filename=").operands
        case "zip", _:
            return Arguments.parse(list(takewhile(lambda word: word != "-x", arguments)), "-P=").operands[1:]
        case "tar", [first, *rest]:
            given = Arguments.parse([first if first.startswith("-") else f"-{first}", *rest], _TAR)
            return given.operands if given.has("--create") and not given.has("--directory") else []
        case "perl", _:
            given = Arguments.parse(arguments, "-E|-e= -I= -M= -F? -i?")
            return given.operands if given.has("-n", "-p") and given.has("-e") and not given.has("-i") else []
        case "curl", _:
            return _sent_by_curl(Arguments.parse(arguments, _CURL))
        case "find", _:
            return _shown_by_find(arguments)
    return []


def _sent_by_curl(given: Arguments) -> list[str]:
    files = [value[1:] for value in given.values("--data") if value.startswith("@")]
    parts = [re.fullmatch(r"[^=]*=[@<]([^;]+).*", value) for value in given.values("--form")]
    return [*files, *(part[1] for part in parts if part), *given.values("--upload-file")]


def _shown_by_find(arguments: list[str]) -> list[str]:
    """As in `find . -name .env -exec cat {} +`. An expression that leaves names out is not followed."""
    pairs = list(pairwise(arguments))
    runs_a_reader = any(option in ("-exec", "-execdir") and program in _READERS for option, program in pairs)
    if not runs_a_reader or not {"!", "-not", "-prune"}.isdisjoint(arguments):
        return []
    folders = list(takewhile(lambda word: not word.startswith(("-", "(")), arguments))
    return _picked([glob for option, glob in pairs if option in ("-name", "-iname")], folders)


def files_read_by_tool(use: ToolUse) -> list[str]:
    """For a tool of an MCP server for files. A server may be given any name, so its tools are known by their own."""
    if not any(_READING_TOOL.fullmatch(name) for name in use.names):
        return []
    given = [use.arguments.get(name) for name in ("path", "paths", "file_path", "relative_path")]
    names = [name for value in given for name in (value if isinstance(value, list) else [value])]
    return [name for name in names if isinstance(name, str)]


def is_viewer(program: str) -> bool:
    return program in _READERS and _READERS[program].is_viewer


def _read_by_git(git: GitCommand) -> list[str]:
    if git.has(*_NAMES_ONLY):
        return []
    if git.verb == "grep":
        return list(git.paths or git.operands[0 if git.has("-e", "-f") else 1 :])
    if git.verb == "cat-file" and git.has("-e", "-t"):
        return []
    if git.verb in ("show", "cat-file", "diff", "blame") or (git.verb == "log" and git.has("-p", "--patch")):
        # In `HEAD:.env`, the path follows the revision. `:!.env` and `:(exclude).env` leave it out.
        named = [word for word in git.arguments if not word.startswith((":!", ":^", ":("))]
        return [word.rpartition(":")[2] for word in named if not word.endswith(":")]
    return []
