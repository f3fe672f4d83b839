"""What a shell remembers, and how it forks where the outcome of a condition is unknown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, TypeAlias

from mneme import limits
from mneme.commands.git.checkout import Checkout
from mneme.commands.messages import written_by_command
from mneme.commands.reading import files_read_by, is_viewer
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN, Command
from mneme.predict.overlay import Overlay
from mneme.predict.shell.status import Outcome, Status, any_of
from mneme.predict.shell.streams import Input, Output
from mneme.predict.shell.syntax.nodes import Node
from mneme.workspace.platforms import native

Action: TypeAlias = Callable[["Shell"], Outcome]

_KEYWORDS = ("continue", "break", "return", "exit")  # By how much each leaves.


class Leave(Exception):
    """`exit`, `return`, `break` or `continue`, on its way to what it ends."""

    def __init__(self, keyword: str, outcome: Outcome = True) -> None:
        self.keyword, self.outcome = keyword, outcome


class Departure(NamedTuple):
    """A shell as it was when it left by `exit`, `return`, `break` or `continue`, in a branch that may not run."""

    keyword: str
    shell: "Shell"


class Place(NamedTuple):
    cwd: str | None


@dataclass
class Shell:
    """One shell process, as far as it can be known."""

    overlay: Overlay
    cwd: str | None
    interpret: Callable[["Shell", "str | Node"], Outcome]
    variables: dict[str, str] = field(default_factory=dict)  # Any other is inherited, and so unknown.
    exported: set[str] = field(default_factory=set)
    arguments: list[str] | None = None
    functions: dict[str, Node] = field(default_factory=dict)
    options: set[str] = field(default_factory=set)
    streams: dict[int, Input | Output] = field(default_factory=lambda: {0: Input("")})
    shadowed: dict[str, str] = field(default_factory=dict)  # What `local` hides until the function returns.
    on_exit: str = ""
    in_condition: bool = False  # There, `set -e` does not apply.
    in_doubtful_branch: bool = False
    status: Status = field(default_factory=Status)
    last_substitution: Outcome = True  # It is the outcome of a command that only assigns.
    departures: list[Departure] = field(default_factory=list)
    depth: int = 0
    starred: tuple[str, ...] = ()  # The names that a lone `*` stands for in the command that is being run.
    remote_from: Place | None = None  # In a container or on another machine: where that was started from.

    def path(self, name: str, follow: bool = True) -> str:
        name = native.from_git_bash(name)
        if native.isabs(name):
            return self.overlay.resolve(name, follow)
        if self.cwd is None:
            raise CannotTell("the working directory is not known")
        return self.overlay.resolve(native.join(self.cwd, name), follow)

    def variable(self, name: str) -> str:
        if name.isdigit() and name != "0" and self.arguments is not None:
            index = int(name) - 1
            return self.arguments[index] if 0 <= index < len(self.arguments) else ""
        if name == "PWD":
            return native.to_git_bash(self.cwd or UNKNOWN)
        return self.variables.get(name, UNKNOWN)

    @property
    def environment(self) -> dict[str, str]:
        """The variables that the line has set for the programs that it starts."""
        return {name: self.variables[name] for name in sorted(self.exported - {"HOME"}) if name in self.variables}

    def checkout_at(self, folder: str | None) -> Checkout | None:
        return None if self.remote_from else self.overlay.checkouts.at(folder)

    @property
    def open_files(self) -> set[str]:
        return {stream.path for stream in self.streams.values() if isinstance(stream, Output)}

    @property
    def keeps_output(self) -> bool:
        """Whether standard output goes to a file or a pipe, so that it is worth working out."""
        return 1 in self.streams

    @property
    def surely_gets_here(self) -> bool:
        return not self.in_doubtful_branch and not self.departures

    def take_input(self) -> str:
        stream = self.streams.get(0)
        # Programs differ in what they do when their input is also their output.
        if not isinstance(stream, Input) or stream.path in self.open_files:
            return UNKNOWN
        return stream.take(self.overlay)

    def emit(self, text: str, descriptor: int = 1) -> None:
        stream = self.streams.get(descriptor)
        if isinstance(stream, Output):
            stream.write(self.overlay, text)

    def as_command(self, words: Sequence[str], action: Action, spellings: tuple[tuple[str, ...], ...] = ()) -> Outcome:
        """Act as the program with these words, and record that it runs."""
        self.status = self.status.discarded()
        checkout = self.checkout_at(self.cwd)
        command = Command(
            tuple(words),
            self.remote_from.cwd if self.remote_from else self.cwd,
            written_before=frozenset(self.overlay.pending()) if words[0] == "git" else frozenset(),
            is_certain=self.surely_gets_here,
            guarded_by=self.status.proven,
            spellings=spellings,
            environment=tuple(f"{name}={value}" for name, value in self.environment.items()),
            branch=checkout.branch if checkout and UNKNOWN not in checkout.branch else "",
            is_remote=self.remote_from is not None,
            messages=() if self.remote_from else written_by_command(words, self.peek),
        )
        for name in files_read_by(words):
            self.overlay.note_read(self.cwd, name, is_viewer(words[0]))
        with self.overlay.trace.running(command) as position:
            outcome = action(self)
        self.status = self.status.given(outcome).proving([position])
        return outcome

    def peek(self, name: str) -> str:
        """The text of a file, or of the standard input, which is left for the command to take."""
        try:
            if name not in ("-", "/dev/stdin"):
                return self.overlay.read(self.path(name)) or UNKNOWN
            stream = self.streams.get(0)
            return (stream.peek(self.overlay) if isinstance(stream, Input) else "") or UNKNOWN
        except CannotTell:
            return UNKNOWN

    def copy(self, overlay: Overlay | None = None) -> "Shell":
        if self.depth >= limits.COMMAND_DEPTH * 2:
            raise OverLimit("the command is nested too deeply")
        return replace(
            self,
            overlay=overlay or self.overlay,
            variables=dict(self.variables),
            exported=set(self.exported),
            functions=dict(self.functions),
            options=set(self.options),
            streams=dict(self.streams),
            shadowed=dict(self.shadowed),
            in_doubtful_branch=not self.surely_gets_here,
            departures=[],
            depth=self.depth + 1,
        )

    def in_child(self, action: Action) -> Outcome:
        """Act in a subshell: its files and its status last, and nothing else does."""
        child = self.copy()
        child.on_exit = ""
        child._until_it_leaves(action)
        child.join([departure.shell for departure in child.departures])
        child.departures = []
        status = child.status
        if child.on_exit:
            child.in_child(lambda last: last.interpret(last, child.on_exit))
        # A trap can exit with a status of its own.
        self.status = status.discarded() if "exit" in child.on_exit else status
        return self.status.outcome

    def captured(self, action: Action) -> tuple[str, Outcome]:
        """The output of a subshell, and its outcome."""
        pipe = self.overlay.open_pipe()

        def redirected(child: Shell) -> Outcome:
            child.streams[1] = Output(self.overlay, pipe)
            return action(child)

        outcome = self.in_child(redirected)
        return self.overlay.close_pipe(pipe), outcome

    def trial(self, action: Action) -> "Shell":
        """Act in a fork whose files are thrown away, and return that fork."""
        fork = self._fork()
        fork.streams = {0: Input(UNKNOWN)}
        fork._until_it_leaves(action)
        return fork

    def may_start(self, command_lines: Sequence[str]) -> None:
        """Record the commands of lines that a script may hand to a shell. What they write is not followed."""
        for line in command_lines:
            try:
                self.trial(partial(_interpret, line))
            except OverLimit:
                raise
            except CannotTell:
                continue

    def either(self, actions: Sequence[Action]) -> Outcome:
        """Do one of these, not knowing which. What any of them writes is judged."""
        forks = [self._fork() for _ in actions]
        staying, leaving = [], []
        for fork, action in zip(forks, actions, strict=True):
            leave = fork._until_it_leaves(action)
            if leave is None:
                staying.append(fork)
            else:
                leaving.append(Departure(leave.keyword, fork))
        self.overlay.merge([fork.overlay for fork in forks])
        self.may_have_left([departure for fork in forks for departure in fork.departures])
        if staying:
            self._become(staying)
            self.may_have_left(leaving)
            return self.status.outcome
        # Every branch leaves. The one that leaves the least is followed, since more may run after it.
        leaving.sort(key=lambda departure: _KEYWORDS.index(departure.keyword))
        self._become([leaving[0].shell])
        self.may_have_left(leaving[1:])
        raise Leave(leaving[0].keyword, self.status.outcome)

    def may_have_left(self, departures: list[Departure]) -> None:
        if departures:
            self.departures += departures
            self.overlay.doubt_later_writes()

    def leave_to_others(self, leave: Leave, others: list["Shell"]) -> None:
        """This way through the line ends in `leave`, but these other ways go on."""
        left = self.copy()
        left.status = self.status.given(leave.outcome)
        self.may_have_left([Departure(leave.keyword, left)])
        self._become(others)

    def up_to(self, keyword: str, action: Action) -> Outcome:
        """Act within what `keyword` leaves, as a function is for `return`."""
        outer, self.departures = self.departures, []
        was_doubtful = self.in_doubtful_branch
        self.in_doubtful_branch = was_doubtful or bool(outer)
        leave = self._until_it_leaves(action)
        arriving = [departure.shell for departure in self.departures if departure.keyword == keyword]
        outer += [departure for departure in self.departures if departure.keyword != keyword]
        self.departures, self.in_doubtful_branch = outer, was_doubtful
        if leave is None or leave.keyword == keyword:
            self.join(arriving)
        elif arriving:
            self.leave_to_others(leave, arriving)
        else:
            raise leave
        return self.status.outcome

    def join(self, others: list["Shell"]) -> None:
        """Keep only what is also true of these shells, which have come to the same place by other ways."""
        if others:
            self._become([self, *others])

    def _become(self, shells: list["Shell"]) -> None:
        """Take on what these shells agree about."""
        first = shells[0]
        self.cwd = first.cwd if all(shell.cwd == first.cwd for shell in shells) else None
        self.arguments = first.arguments if all(shell.arguments == first.arguments for shell in shells) else None
        self.status = any_of([shell.status for shell in shells])
        agreed = set(first.variables.items()).intersection(*(shell.variables.items() for shell in shells[1:]))
        self.variables = dict(agreed)
        for shell in shells:
            self.functions |= shell.functions
            self.options |= shell.options
            self.on_exit = shell.on_exit or self.on_exit

    def _fork(self) -> "Shell":
        fork = self.copy(self.overlay.fork())
        fork.in_doubtful_branch = True
        return fork

    def _until_it_leaves(self, action: Action) -> Leave | None:
        """Act, and return how the shell left, if it did."""
        try:
            outcome = action(self)
        except Leave as leave:
            self.status = self.status.given(leave.outcome)
            return leave
        self.status = self.status.given(outcome)
        return None


def _interpret(line: str, shell: Shell) -> Outcome:
    return shell.interpret(shell, line)


def succeed(_: Shell) -> Outcome:
    return True


def fail(_: Shell) -> Outcome:
    return False
