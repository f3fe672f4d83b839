"""Tool calls as predictions, for the kinds of tool that every host has."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mneme.errors import CannotTell, WillNotApply
from mneme.gate.events import CallEnded, CallStarting, Origin, PromptSubmitted
from mneme.hosts.hooks import tool_use
from mneme.model import ToolUse
from mneme.predict.overlay import Overlay
from mneme.predict.patches.apply_patch import apply_patch
from mneme.predict.patches.unified_diff import known_text
from mneme.predict.prediction import Prediction, predict
from mneme.predict.shell import predict_command, predict_powershell
from mneme.workspace import files
from mneme.workspace.platforms import IS_WINDOWS, native

_BOM = "\ufeff"
_SURROGATE = re.compile("[\ud800-\udfff]")
# Each host has its own prefix for the tools of an MCP server, which ends in the server's name.
_OWN_TOOL = re.compile(r"mneme[_-]+(mneme_[a-z]+)$")

Edit = tuple[str, Callable[[str], str]]  # A path, and what becomes of its text.


class Call(NamedTuple):
    """What a host's tool call would do."""

    prediction: Prediction
    leaves_work_running: bool = False
    is_unknown_tool: bool = False

    def starting(self, origin: Origin, call_id: str, tool: str, use: ToolUse, can_ask: bool = False) -> CallStarting:
        prediction = tool_use.added_to(self.prediction, use, origin.cwd)
        caveat = tool_use.caveat_for_unknown(tool, use) if self.is_unknown_tool else ""
        return CallStarting(
            origin,
            call_id,
            tool_name(tool),
            prediction,
            can_ask,
            leaves_work_running=self.leaves_work_running,
            caveat=caveat,
        )


READ_ONLY = Call(Prediction(read_only=True))
RUNS_CODE = Call(Prediction.unknown("it runs code of the project's or the agent's"))
MALFORMED = Call(Prediction.unknown("its arguments are not as expected", fault=True))


def ended(origin: Origin, call_id: str, tool: str, may_write: bool, succeeded: bool | None) -> CallEnded:
    """For a host that reports exit statuses, so that a command with none has been left running."""
    return CallEnded(origin, call_id, tool_name(tool), may_write, succeeded, leaves_work_running=succeeded is None)


def tool_name(tool: str) -> str:
    """The name for the journal. The gate's own tools have the same one in every host."""
    own = _OWN_TOOL.search(tool)
    return own[1] if own else tool


def other_tool(tool: str) -> Call:
    if _OWN_TOOL.search(tool) and not tool.endswith("mneme_propose"):
        return READ_ONLY
    return Call(Prediction.unknown("the tool's effect is not known"), is_unknown_tool=not _OWN_TOOL.search(tool))


def skill(name: str) -> Call:
    return Call(Prediction(read_only=True, skill=name))


def _reading(paths: Sequence[str], is_shown: bool) -> Call:
    return Call(Prediction(read_only=True, reads=tool_use.reads_of(paths, is_shown)))


def delegation(in_background: bool) -> Call:
    """A sub-agent's start. Its own calls are judged one by one."""
    return READ_ONLY._replace(leaves_work_running=in_background)


def task_given(origin: Origin, task: str) -> PromptSubmitted:
    """Asks for the decisions to add to a sub-agent's task, where no hook fires for that task as a prompt."""
    return PromptSubmitted(origin, task, begins_turn=False, history=task)


def well_formed(arguments: Any) -> Any:
    """The arguments as a host would write them to a file, where half of a surrogate pair becomes U+FFFD."""
    if isinstance(arguments, dict):
        return {name: well_formed(value) for name, value in arguments.items()}
    if isinstance(arguments, str) and not arguments.isascii():
        return _SURROGATE.sub("\ufffd", arguments)
    return arguments


class Tools(NamedTuple):
    """The tools, as they would act in one folder."""

    cwd: str
    home: str

    def absolute(self, path: str) -> str:
        return native.join(self.cwd, native.from_git_bash(path))

    def _from_home(self, path: str) -> str:
        """The tools that read take `~` for the home folder."""
        return self.home + path[1:] if path == "~" or path.startswith("~/") else self.absolute(path)

    def read(self, path: str) -> Call:
        return _reading([self._from_home(path)], is_shown=True)

    def read_many(self, patterns: Sequence[object]) -> Call:
        names = [pattern for pattern in patterns if isinstance(pattern, str)]
        matches = [path for name in names for path in tool_use.expanded(self.cwd, name) or [self.absolute(name)]]
        return _reading(matches, is_shown=True)

    def search(self, paths: object, pattern: object = None) -> Call:
        """A search in the files' text. `paths` is one, a list or None, and `pattern` is a glob for the files."""
        named = paths if isinstance(paths, list) else [paths or "."]
        folders = [self._from_home(path) for path in named if isinstance(path, str)]
        return _reading([path for folder in folders for path in tool_use.searched(folder, pattern)], is_shown=False)

    def write(self, path: str, content: str, overwrites: bool = True) -> Call:
        def act(overlay: Overlay) -> None:
            target = overlay.resolve(self.absolute(path))
            if overlay.kind(target) == "folder":
                raise WillNotApply("the path is a folder")
            if overlay.kind(target) and not overwrites:
                raise WillNotApply("the file exists already")
            overlay.make_folders(os.path.dirname(target))
            overlay.write(target, content)

        return Call(predict(act))

    def fill(self, path: str, content: str) -> Call:
        """Write a file that is missing or blank."""
        is_blank = "\0" in path or not files.read_text(self.absolute(path)).strip()
        return self.write(path, content, overwrites=is_blank)

    def edit(self, path: str, change: Callable[[str], str]) -> Call:
        """`change` gets the text with LF endings and no BOM. The file keeps the ones that it had."""
        return Call(predict(lambda overlay: self._edit(overlay, path, change)))

    def edit_each(self, edits: Sequence[Edit]) -> Call:
        """Edits in order, where one that fails does not stop the others."""

        def act(overlay: Overlay) -> None:
            for path, change in edits:
                try:
                    self._edit(overlay, path, change)
                except CannotTell as error:
                    overlay.note(str(error))

        return Call(predict(act))

    def _edit(self, overlay: Overlay, path: str, change: Callable[[str], str]) -> None:
        target = overlay.resolve(self.absolute(path))
        text = known_text(overlay, target)
        edited = change(text.removeprefix(_BOM).replace("\r\n", "\n"))
        if "\r\n" in text:
            edited = edited.replace("\r\n", "\n").replace("\n", "\r\n")
        overlay.write(target, _BOM + edited if text.startswith(_BOM) else edited)

    def delete(self, path: str) -> Call:
        return Call(predict(lambda overlay: overlay.remove(overlay.resolve(self.absolute(path), follow=False))))

    def patch(self, patch: str) -> Call:
        def act(overlay: Overlay) -> None:
            apply_patch(overlay, patch, lambda name, follow: overlay.resolve(self.absolute(name), follow))

        return Call(predict(act))

    def shell(self, command: str, folder: object = None, in_background: bool = False) -> Call:
        """A line for the system's usual shell, which on Windows is PowerShell."""
        cwd = native.normpath(self.absolute(folder)) if isinstance(folder, str) else self.cwd
        tools = self._replace(cwd=cwd)
        return tools.powershell(command, in_background) if IS_WINDOWS else tools.bash(command, in_background)

    def bash(self, command: str, in_background: bool = False) -> Call:
        return Call(predict_command(command, self.cwd, self.home), leaves_work_running=in_background)

    def powershell(self, command: str, in_background: bool = False) -> Call:
        return Call(predict_powershell(command, self.cwd, self.home), leaves_work_running=in_background)

    def typed(self, text: str) -> Call:
        """Input for a running process. Whether a shell reads it is not known, but a forbidden command is refused."""
        commands = (predict_powershell if IS_WINDOWS else predict_command)(text, None, self.home).commands
        return Call(Prediction.unknown("it types into a running process")._replace(commands=commands))
