"""Calls on a terminal backend other than the local one, such as Docker or SSH.

Where the project is mounted there, a call is predicted as any other, with its paths translated. Otherwise the agent
works on a copy that the gate cannot see. The project here then stands in for that copy, and only what a call spells
out is judged.
"""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from mneme.hosts.hermes import calls, file_tools
from mneme.hosts.hermes.calls import Place
from mneme.model import UNKNOWN, Command
from mneme.predict.mounts import local_path, mounted
from mneme.predict.prediction import Prediction, predict
from mneme.workspace.git.command import GitCommand
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root, is_within

LEFT_UNCHECKED = (
    "the {backend} terminal backend keeps its files where the gate cannot see them. Commands, tools and the text that "
    "a call spells out are still checked. What a script writes, what is committed or pushed, and required commands and "
    "changes go unchecked. Run `mneme check` there and in CI."
)
_HOME = "/root"  # A container's. Over SSH it is not known, and this stands for it.
_HOMES = re.compile(r"/root|/(home|Users)/[^/]+")


def sees_files(place: Place) -> bool:
    return place.backend == "local" or bool(_real_mounts(place))


def folder_here(place: Place) -> str:
    """The agent's folder on this machine, or else the one that Hermes was started in."""
    mounts = _real_mounts(place)
    if not mounts:
        return place.cwd
    with mounted(mounts):
        folder = local_path(_absolute(place.remote.cwd))
    return folder if _is_mounted(folder, mounts) else place.cwd


def predict_call(tool: str, args: Any, place: Place) -> Prediction:
    if place.backend == "local":
        return calls.predict_call(tool, args, place)
    mounts = _real_mounts(place) or _likely_mounts(place, args)
    with mounted(mounts):
        cwd, terminal_cwd = (local_path(_absolute(path)) for path in (place.remote.cwd, place.remote.terminal_cwd))
        # What is in the backend's home is not in the user's.
        there = replace(place, cwd=cwd, terminal_cwd=terminal_cwd, patch_cwd=terminal_cwd, home=_HOME)
        prediction = calls.predict_call(tool, args, there)
        if not sees_files(place):
            prediction = _on_a_copy(prediction, tool, args, there)
        commands = tuple(_run_from(command, mounts, place.cwd) for command in prediction.commands)
    changes = tuple(change for change in prediction.changes if _is_mounted(change.path, mounts))
    return prediction._replace(changes=changes, commands=commands)


def _absolute(path: str) -> str:
    return posixpath.normpath(posixpath.join(_HOME, re.sub(r"^~(?=/|$)", _HOME, path)))


def _is_mounted(path: str, mounts: dict[str, str]) -> bool:
    return any(is_within(here, path) for here in mounts.values())


def _run_from(command: Command, mounts: dict[str, str], start: str) -> Command:
    """The project's rules about commands hold in every folder of the backend."""
    folder = command.cwd and local_path(command.cwd)
    return command if folder is None else command._replace(cwd=folder if _is_mounted(folder, mounts) else start)


def _real_mounts(place: Place) -> dict[str, str]:
    """The backend's mounts, if one of them holds the project."""
    mounts = {_absolute(there): native.realpath(here) for there, here in place.remote.mounts.items()}
    return mounts if mounts and _is_mounted(native.realpath(place.cwd), mounts) else {}


def _likely_mounts(place: Place, args: Any) -> dict[str, str]:
    """Where the copy is: a folder with the project's name, or the working folder that the backend was given."""
    start = native.realpath(place.cwd)
    root = find_root(start) or start
    mounts = {}
    given = _absolute(place.remote.start)
    if _HOMES.fullmatch(given):  # A home holds other work too, so only the project's own folders count.
        mounts = {f"{given}/{name}": f"{start}/{name}" for name in _folders_in(start)}
    else:
        mounts[given] = start
    texts = [place.remote.cwd, place.remote.terminal_cwd, *_paths_in(args)]
    namesake = re.compile(rf"(?<![^\s'\"=>])(?:[^\s'\"=>]*?/)?{re.escape(os.path.basename(root))}(?![^/\s'\";&|)])")
    for text in texts:
        for match in namesake.finditer(text):
            path = match[0] if match[0].startswith(("/", "~")) else f"{place.remote.cwd}/{match[0]}"
            if not _is_inside_one(_absolute(path), mounts):
                mounts[_absolute(path)] = root
    return mounts


def _is_inside_one(path: str, mounts: dict[str, str]) -> bool:
    """A package often has the name of its project."""
    return any(f"{path}/".startswith(f"{there}/") for there in mounts)


def _folders_in(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        return [entry.name for entry in entries if entry.is_dir() and not entry.name.startswith(".")]


def _paths_in(args: Any) -> Iterator[str]:
    if isinstance(args, dict):
        yield from (args[name] for name in ("workdir", "path", "command") if isinstance(args.get(name), str))


def _on_a_copy(prediction: Prediction, tool: str, args: Any, place: Place) -> Prediction:
    match tool, args:
        case "patch", {"path": str(path), "old_string": str(old), "new_string": str(new)} if not prediction.changes:
            # The copy has text that the file here lacks, so only the lines that the edit adds are known.
            added = [line for line in new.splitlines() if line not in old.splitlines()]
            target, text = file_tools.absolute(path, place.cwd, place.home), "\n".join([UNKNOWN, *added, UNKNOWN])
            prediction = predict(lambda overlay: file_tools.write_file(overlay, overlay.resolve(target), text))
    commands = prediction.commands
    if commands:
        with mounted({}):  # A step that would fail here need not fail there, and must hide no later command.
            commands = calls.predict_call(tool, args, place).commands
    # Whatever else the call writes is not written here, so a change here is never its doing.
    return prediction._replace(unevaluated=(), commands=tuple(map(_apart_from_this_checkout, commands)))


def _apart_from_this_checkout(command: Command) -> Command:
    """The branch, index and remotes here say nothing of the copy's."""
    if GitCommand.parse(command.words):
        return command._replace(branch="", spellings=(), is_remote=True)
    return command._replace(branch="")
