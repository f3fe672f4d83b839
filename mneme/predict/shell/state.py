"""What a shell remembers, and how it forks where the outcome of a condition is unknown."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.overlay import Overlay
from mneme.predict.shell.streams import Input, Output
from mneme.predict.shell.syntax.nodes import Node

Outcome: TypeAlias = bool | None  # Success, failure, or not known.
Action: TypeAlias = Callable[["Shell"], Outcome]


class Leave(Exception):
    """`exit`, `return`, `break` or `continue`, on its way to what it ends."""

    def __init__(self, keyword: str, outcome: Outcome = True) -> None:
        self.keyword, self.outcome = keyword, outcome


@dataclass
class Shell:
    overlay: Overlay
    cwd: str | None
    interpret: Callable[["Shell", "str | Node"], Outcome]
    variables: dict[str, str] = field(default_factory=dict)  # Any other is inherited, and so unknown.
    exported: set[str] = field(default_factory=set)
    arguments: list[str] | None = None
    functions: dict[str, Node] = field(default_factory=dict)
    options: set[str] = field(default_factory=set)
    streams: dict[int, Input | Output] = field(default_factory=lambda: {0: Input(lambda _: "")})
    shadowed: dict[str, str] = field(default_factory=dict)  # What `local` hides until the function returns.
    on_exit: str = ""
    tested: bool = False  # Inside a condition, where `set -e` does not apply.
    depth: int = 0

    def path(self, name: str, follow: bool = True) -> str:
        if self.cwd is None and not name.startswith("/"):
            raise CannotTell("the working directory is not known")
        return self.overlay.resolve(os.path.join(self.cwd or "/", name), follow)

    def variable(self, name: str) -> str:
        if name.isdigit() and name != "0" and self.arguments is not None:
            return "".join(self.arguments[int(name) - 1 : int(name)])
        return (self.cwd or UNKNOWN) if name == "PWD" else self.variables.get(name, UNKNOWN)

    @property
    def open_files(self) -> set[str]:
        return {stream.path for stream in self.streams.values() if isinstance(stream, Output)}

    def take_input(self) -> str:
        stream = self.streams.get(0)
        # Programs differ in what they do when their input is also their output.
        return (
            stream.take(self.overlay) if isinstance(stream, Input) and stream.path not in self.open_files else UNKNOWN
        )

    def emit(self, text: str, descriptor: int = 1) -> None:
        if isinstance(stream := self.streams.get(descriptor), Output):
            stream.write(self.overlay, text)

    def _copy(self, overlay: Overlay) -> "Shell":
        if self.depth >= limits.COMMAND_DEPTH * 2:
            raise OverLimit("the command is nested too deeply")
        return replace(
            self,
            overlay=overlay,
            variables=dict(self.variables),
            exported=set(self.exported),
            functions=dict(self.functions),
            options=set(self.options),
            streams=dict(self.streams),
            shadowed=dict(self.shadowed),
            depth=self.depth + 1,
        )

    def in_child(self, action: Action) -> Outcome:
        """Act in a subshell: its files last, and nothing else does."""
        child = self._copy(self.overlay)
        child.on_exit = ""
        try:
            outcome = action(child)
        except Leave as leave:
            outcome = leave.outcome
        if child.on_exit:
            child.in_child(lambda last: last.interpret(last, child.on_exit))
        return outcome

    def captured(self, action: Action) -> tuple[str, Outcome]:
        """The output of a subshell."""
        pipe = f"pipe {self.overlay.run.step()}"
        self.overlay.write(pipe, "")

        def redirected(child: Shell) -> Outcome:
            child.streams[1] = Output(self.overlay, pipe)
            return action(child)

        outcome = self.in_child(redirected)
        text = self.overlay.read(pipe) or ""
        self.overlay.write(pipe, "")
        del self.overlay.entries[pipe]
        return text, outcome

    def rehearse(self, action: Action) -> "Shell":
        """Act in a world that is thrown away. Only the commands met on the way are recorded."""
        fork = self._copy(self.overlay.fork())
        fork.streams = {0: Input(lambda _: UNKNOWN)}
        _leaves(fork, action)
        return fork

    def either(self, actions: Sequence[Action]) -> None:
        """Do one of these, not knowing which. What any of them writes is judged."""
        forks = [self._copy(self.overlay.fork()) for _ in actions]
        leaves = [_leaves(fork, action) for fork, action in zip(forks, actions, strict=True)]
        staying = [fork for fork, leave in zip(forks, leaves, strict=True) if not leave]
        self.overlay.merge([fork.overlay for fork in forks])
        if not staying:
            raise Leave(next(leave.keyword for leave in leaves if leave), None)
        self.overlay.may_stop_early |= len(staying) < len(forks)
        first = staying[0]
        self.cwd = first.cwd if all(fork.cwd == first.cwd for fork in staying) else None
        self.arguments = first.arguments if all(fork.arguments == first.arguments for fork in staying) else None
        self.variables = {k: v for k, v in first.variables.items() if all(f.variables.get(k) == v for f in staying)}
        for fork in staying:
            self.functions |= fork.functions
            self.options |= fork.options
            self.on_exit = fork.on_exit or self.on_exit


def _leaves(shell: Shell, action: Action) -> Leave | None:
    try:
        action(shell)
    except Leave as leave:
        return leave
    return None


def nothing(_: Shell) -> Outcome:
    return True
