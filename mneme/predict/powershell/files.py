"""The cmdlets that read, write, copy, move and remove files, and those that change the folder."""

import fnmatch
import os
import re
from dataclasses import replace

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.powershell.parameters import Call
from mneme.predict.powershell.values import Value, as_lines, as_text, is_known, joined, lines_of, texts_of
from mneme.predict.shell.handlers import files as coreutils
from mneme.predict.shell.handlers.process import Handler
from mneme.predict.shell.redirects import WillFail, require_folder
from mneme.predict.shell.state import Shell
from mneme.workspace.platforms import native

_BOM = "\ufeff"
_WILDCARD = re.compile(r"[*?\[]")
_ANOTHER_PROVIDER = re.compile(r"[\w.\\]{2,}:")  # Such as `Env:` or `HKCU:`.
_STACK = "stack of locations"  # A shell's variable.


def absolute(shell: Shell, name: str) -> str:
    """Cmdlets take either slash on every system, and `..` before links."""
    if _ANOTHER_PROVIDER.match(name) or not name:
        raise CannotTell("a cmdlet is given a path that is not a file's")
    name = name.replace("\\", "/")
    if name == "~" or name.startswith("~/"):
        name = shell.variable("HOME") + name[1:]
    if UNKNOWN in name or (shell.cwd is None and not native.isabs(name)):
        raise CannotTell("a path is known only when it runs")
    return native.normpath(native.join(shell.cwd or "/", name))


def matching(shell: Shell, pattern: str) -> list[str]:
    """The paths that a name with wildcards stands for."""
    path = absolute(shell, pattern)
    if not _WILDCARD.search(pattern):
        return [path]
    folder, name = os.path.split(path)
    if "[" in pattern or _WILDCARD.search(os.path.dirname(pattern.replace("\\", "/"))):
        raise CannotTell("a path has a wildcard that is not followed")
    if not shell.overlay.knows(shell.path(folder)):
        raise CannotTell("what a wildcard matches is not known")
    names = shell.overlay.names_in(shell.path(folder))
    shown = [each for each in names if not native.is_hidden(each)]
    return [native.join(folder, each) for each in shown if fnmatch.fnmatchcase(each.lower(), name.lower())]


def paths_in(call: Call, parameter: str = "Path") -> list[str]:
    shell = call.process.shell
    if "LiteralPath" in call.given:
        return [absolute(shell, name) for name in texts_of(call.given["LiteralPath"])]
    if parameter not in call.given:
        raise CannotTell(f"{call.process.label} takes its paths from the pipeline")
    return [path for pattern in texts_of(call.given[parameter]) for path in matching(shell, pattern)]


def text_of(shell: Shell, path: str, is_shown: bool) -> str:
    shell.overlay.note_read(shell.cwd, path, is_shown)
    target = shell.path(path)
    text = shell.overlay.read(target)
    if text is None or shell.overlay.kind(target) == "folder":
        raise WillFail
    return text.removeprefix(_BOM)


def save(shell: Shell, path: str, text: str, appends: bool = False) -> None:
    target = shell.path(path)
    if shell.overlay.kind(target) == "folder":
        raise WillFail
    require_folder(shell, os.path.dirname(target))
    if appends:
        shell.overlay.edit(target, lambda old: old + (text.removeprefix(_BOM) if old else text))
    else:
        shell.overlay.write(target, text)


def _write(call: Call, paths: list[str], content: Value, appends: bool) -> None:
    encoding = as_text(call.given.get("Encoding", "utf8")).lower().replace("-", "")
    text = joined("", content) if call.has("NoNewline") else as_lines(content)
    if encoding == "utf8bom":
        text = _BOM + text
    elif encoding not in ("utf8", "utf8nobom", "default") and not (encoding == "ascii" and text.isascii()):
        raise CannotTell(f"{call.process.label} writes in an encoding that is not followed")
    for path in paths:
        save(call.process.shell, path, text, appends)


def set_content(call: Call) -> Value:
    content = call.value_or_input("Value")
    if content is None and "Value" not in call.given:
        raise CannotTell(f"what {call.process.label} writes is not known")
    if call.piped != []:
        _write(call, paths_in(call), content, appends=call.process.name == "Add-Content")
    return content if call.has("PassThru") else None


def clear_content(call: Call) -> None:
    for path in paths_in(call):
        _require_existing(call.process.shell, path)
        save(call.process.shell, path, "")


def out_file(call: Call) -> Value:
    shell = call.process.shell
    paths = paths_in(call, "FilePath")
    if call.has("NoClobber") and not call.has("Append") and any(shell.overlay.kind(shell.path(path)) for path in paths):
        raise WillFail
    content = call.value_or_input("InputObject")
    _write(call, paths, content, appends=call.has("Append"))
    return content if call.process.name == "Tee-Object" else None


def get_content(call: Call) -> Value:
    is_utf_8 = as_text(call.given.get("Encoding", "utf8")).lower().startswith("utf8")
    is_whole = is_utf_8 and not call.given.keys() & {"TotalCount", "Tail"}
    output: list[Value] = []
    for path in paths_in(call):
        text = text_of(call.process.shell, path, call.is_shown)
        if UNKNOWN in text or not is_whole:
            output.append(UNKNOWN)
        elif text:
            output += [text] if call.has("Raw") else lines_of(text)
    return output


def select_string(call: Call) -> Value:
    if call.piped is None:
        for path in paths_in(call):
            call.process.shell.overlay.note_read(call.process.shell.cwd, path)
    return UNKNOWN


def new_item(call: Call) -> Value:
    shell = call.process.shell
    kind = as_text(call.given.get("ItemType", "directory" if call.process.name == "mkdir" else "file")).lower()
    if not kind or not ("file".startswith(kind) or "directory".startswith(kind)):
        raise CannotTell("`New-Item` makes a link")
    for folder in texts_of(call.given.get("Path", ".")):
        path = absolute(shell, f"{folder}/{as_text(call.given.get('Name'))}")
        target = shell.path(path)
        existing = shell.overlay.kind(target)
        if existing and shell.overlay.knows(target) and not call.has("Force"):
            raise WillFail
        if "directory".startswith(kind):
            _as_program(call, coreutils.mkdir, "-p", "--", path)
            continue
        if call.has("Force"):
            _as_program(call, coreutils.mkdir, "-p", "--", os.path.dirname(path))
        elif not shell.overlay.knows(target):
            raise CannotTell("`New-Item` makes a file that may be there already")
        content = call.value_or_input("Value")
        if len(texts_of(content)) > 1:
            raise CannotTell("`New-Item` is given several values")
        save(shell, path, as_text(content))
    return UNKNOWN


def _as_program(call: Call, handler: Handler, *arguments: str) -> None:
    """Do what the like command of a Unix shell would."""
    if not handler(replace(call.process, args=list(arguments))):
        raise WillFail


def _require_existing(shell: Shell, path: str) -> None:
    target = shell.path(path, follow=False)
    if shell.overlay.kind(target) is None and shell.overlay.knows(target):
        raise WillFail


def copy_item(call: Call) -> None:
    shell = call.process.shell
    destination = _destination(call)
    sources = paths_in(call)
    has_a_folder = any(shell.overlay.kind(shell.path(source)) == "folder" for source in sources)
    is_into_a_folder = shell.overlay.kind(shell.path(destination)) == "folder"
    if (has_a_folder and not call.has("Recurse")) or (len(sources) > 1 and not is_into_a_folder):
        raise CannotTell("`Copy-Item` is used in a way that is not followed")
    for source in sources:
        shell.overlay.note_read(shell.cwd, source)
    if sources:
        _as_program(call, coreutils.cp, "-r", "--", *sources, destination)


def _destination(call: Call) -> str:
    name = call.only("Destination") if "Destination" in call.given else "."
    path = absolute(call.process.shell, name)
    return path.rstrip("/") + "/" if name.endswith(("/", "\\")) else path


def move_item(call: Call) -> None:
    shell = call.process.shell
    destination = _destination(call)
    for source in paths_in(call):
        is_into_a_folder = shell.overlay.kind(shell.path(destination)) == "folder"
        _move(call, source, native.join(destination, os.path.basename(source)) if is_into_a_folder else destination)


def rename_item(call: Call) -> None:
    name = call.only("NewName")
    sources = paths_in(call)
    if len(sources) != 1 or re.search(r"[\\/]", name) or not is_known(name):
        raise CannotTell("`Rename-Item` is used in a way that is not followed")
    call.given.pop("Force", None)  # Here it replaces nothing.
    _move(call, sources[0], native.join(os.path.dirname(sources[0]), name))


def _move(call: Call, source: str, destination: str) -> None:
    overlay = call.process.shell.overlay
    existing = overlay.kind(call.process.shell.path(destination, follow=False))
    if existing == "folder":
        raise CannotTell(f"{call.process.label} meets a folder of the same name")
    if existing and not call.has("Force"):
        raise WillFail
    _as_program(call, coreutils.mv, "-T", "--", source, destination)


def remove_item(call: Call) -> None:
    shell = call.process.shell
    if any(name.lower().startswith("env:") for name in texts_of(call.given.get("Path"))):
        shell.exported -= {name[len("env:") :] for name in texts_of(call.given["Path"])}
        return
    paths = paths_in(call)
    if call.has("Recurse") and _WILDCARD.search(joined("", call.given.get("Path"))):
        raise CannotTell("`Remove-Item -Recurse` has a wildcard")
    for path in paths:
        target = shell.path(path, follow=False)
        if shell.overlay.kind(target) == "folder" and shell.overlay.names_in(target) and not call.has("Recurse"):
            raise WillFail
    if paths:
        _as_program(call, coreutils.rm, "-r", "--", *paths)


def test_path(call: Call) -> Value:
    shell = call.process.shell
    names = texts_of(call.given.get("Path") or call.given.get("LiteralPath"))
    if len(names) != 1 or _WILDCARD.search(names[0]) or "PathType" in call.given:
        return UNKNOWN
    path = shell.path(absolute(shell, names[0]))
    return shell.overlay.kind(path) is not None if shell.overlay.knows(path) else UNKNOWN


def join_path(call: Call) -> Value:
    path = joined("/", [call.only("Path"), call.given.get("ChildPath"), call.given.get("AdditionalChildPath")])
    return re.sub(r"(?<!^)[\\/]+", re.escape(os.sep), path)


def set_location(call: Call) -> None:
    shell = call.process.shell
    if call.process.name == "Push-Location":
        shell.variables[_STACK] = f"{shell.cwd or UNKNOWN}\0{shell.variable(_STACK)}"
    name = as_text(call.given.get("Path") or call.given.get("LiteralPath"))
    if call.process.name == "Pop-Location":
        name, _, shell.variables[_STACK] = shell.variable(_STACK).partition("\0")
    is_followed = name not in ("-", "+") and not ("Path" in call.given and _WILDCARD.search(name))
    folder = shell.cwd
    enter(shell, name if is_followed else UNKNOWN)
    if shell.cwd and shell.overlay.knows(shell.path(".")) and shell.overlay.kind(shell.path(".")) != "folder":
        shell.cwd = folder
        raise WillFail


def enter(shell: Shell, name: str) -> None:
    try:
        shell.cwd = absolute(shell, name)
    except CannotTell:
        shell.cwd = None
