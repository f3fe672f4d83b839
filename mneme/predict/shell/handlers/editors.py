"""Programs whose script is the agent's and is not followed, but which plainly edit a file with it."""

import re
import shlex

from mneme.commands.arguments import Arguments
from mneme.commands.reading import files_read_by
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers.process import Process, Reach, has_option
from mneme.predict.shell.status import Outcome

_FILTERS = ("awk", "gawk", "jq", "yq", "grep", "egrep", "rg", "cut", "tr", "perl", "sort", "uniq")
_AWK_MAY_WRITE = r"(?s)-[ifE].*|--.*|.*(printf?\b.*[>|]|system|getline).*"

# A call in JavaScript, Ruby, PHP or Perl whose first argument is a file: a text in quotes, or a variable.
_FILE = r"""\s*\(?\s*(?P<file>'[^'\n]+'|"[^"\n]+"|`[^`\n]+`|\$?\w+)\s*"""
_WRITES = (
    re.compile(rf"\b(?:(?:write|append)(?:Text)?File(?:Sync)?|(?:File|IO|Bun)\.write|file_put_contents){_FILE},"),
    re.compile(rf"""\b(?:File\.open|fopen){_FILE},\s*['"][wa]"""),
    re.compile(rf"""\bopen\b[^,;]+,\s*['"]>>?['"]\s*,{_FILE}"""),
)
_READS = re.compile(rf"\b(?:read(?:Text)?File(?:Sync)?|(?:File|IO)\.read(?:lines)?|Bun\.file|file_get_contents){_FILE}")
_COMMANDS = re.compile(rf"(?:\bexecSync|\bshell_exec|(?<![\w.])system){_FILE}(?:[);]|,\s*\{{|$)", re.MULTILINE)
_PROGRAM_AND_LIST = re.compile(r"""\b(?:spawn|execFile)Sync\(\s*(['"][^'"\n]+['"]\s*,\s*\[[^][()`$]*)\]""")
_QUOTED = re.compile(r"""['"]([^'"\n]*)['"]""")


def edit(process: Process) -> Outcome:
    """`awk`, `jq`, `yq`, `sd`, `ed` and `ex`."""
    given = Arguments.parse(process.args, "-F= -v= -c= -f= -o= -p= -I=")
    names = [name for name in given.operands if UNKNOWN not in name]
    match process.name:
        case "jq":
            return process.give_up(Reach.READS)
        case "awk" | "gawk" if "inplace" not in names:
            may_write = has_option(process.args, _AWK_MAY_WRITE) or process.has_unknown_argument
            return process.give_up(Reach.NAMED if may_write else Reach.READS)
        case "yq" if not given.has("-i", "--inplace", "--in-place"):
            return process.give_up(Reach.READS)
        case "ed" | "ex" if not re.search(
            r"(?m)(^|[ +|])(wq?|x)!?$", "\n".join([process.shell.peek("-"), *process.args])
        ):
            return process.give_up(Reach.NAMED)
        case "sd":
            names = [] if given.has("-p", "--preview") else given.operands[2:]
    return process.give_up_on_edit([name for name in names if _may_be_a_path(name)], Reach.NAMED)


def sponge(process: Process) -> Outcome:
    """In `jq ... a | sponge a`, a filter's output replaces its input."""
    shell = process.shell
    names = [name for name in process.args if _may_be_a_path(name) and shell.path(name) in shell.overlay.trace.filtered]
    return process.give_up_on_edit(names, Reach.NAMED)


def note_filtered(process: Process) -> None:
    """In `jq ... a > b && mv b a`, the file is edited by hand, though the result is not known."""
    shell = process.shell
    if process.name not in _FILTERS or not shell.keeps_output or shell.cwd is None:
        return
    names = process.args if process.name == "perl" else files_read_by([process.name, *process.args])
    shell.overlay.trace.filtered.update(shell.path(name) for name in names if _may_be_a_path(name))


def inline_code(process: Process) -> Outcome:
    """`node -e`, `ruby -e`, `php -r` and the like, or the same code on the standard input."""
    shell = process.shell
    code = "\n".join([*process.args, shell.peek("-")])
    written = [name for pattern in _WRITES for name in _named_by(pattern, code)]
    is_placed = shell.cwd is not None and "chdir" not in code
    for name in _named_by(_READS, code) if is_placed else ():
        shell.overlay.note_read(shell.cwd, name)
    outcome = process.give_up(Reach.NAMED)
    shell.overlay.note_edits_by_hand([shell.path(name) for name in written if is_placed and _may_be_a_path(name)])
    shell.may_start(command_lines_in(code))
    return outcome


def command_lines_in(code: str) -> list[str]:
    """The commands that JavaScript, Ruby or PHP spells out."""
    listed = [shlex.join(_QUOTED.findall(words)) for words in _PROGRAM_AND_LIST.findall(code)]
    return [*_named_by(_COMMANDS, code), *listed]


def _named_by(call: re.Pattern[str], code: str) -> list[str]:
    """The texts that the code gives to such calls, directly or through a variable that is set once."""
    texts = []
    for argument in dict.fromkeys(match["file"] for match in call.finditer(code)):
        values = [argument]
        if argument[0] not in "'\"`":
            values = re.findall(rf"""(?<![\w$.]){re.escape(argument)}\s*=\s*('[^'\n]+'|"[^"\n]+")\s*[;,\n]""", code)
        if len(values) == 1 and not re.search(r"[$#]\{|\$\w", values[0]):
            texts.append(values[0][1:-1])
    return texts


def _may_be_a_path(name: str) -> bool:
    return 0 < len(name) < 256 and UNKNOWN not in name and "\0" not in name
