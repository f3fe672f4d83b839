"""Running one command whose arguments are known: a cmdlet, or another program."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.powershell import cmdlets, files
from mneme.predict.powershell.parameters import Call, Given, bind
from mneme.predict.powershell.values import Value, as_lines, as_text, flattened, lines_of, texts_of
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.redirects import WillFail
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.streams import Input
from mneme.workspace.platforms import IS_WINDOWS

_START_PROCESS = (
    "FilePath# ArgumentList|Args# WorkingDirectory= WindowStyle= Verb= RedirectStandardOutput= "
    "RedirectStandardError= Wait NoNewWindow PassThru"
)


class Streams(NamedTuple):
    piped: list[Value] | None
    output: list[Value] | None  # None where it is only shown.

    def emit(self, value: Value) -> None:
        if self.output is not None:
            self.output.extend(flattened(value))


def invoke(process: Process, arguments: Sequence[Given], streams: Streams) -> Outcome:
    """`process` has the name as typed."""
    name = cmdlets.full_name(process.name)
    process = replace(process, name=name, args=_words(arguments))
    if cmdlet := cmdlets.named(name):
        return _cmdlet(process, cmdlet, arguments, streams)
    if cmdlets.prints_nothing(name) or cmdlets.only_reads(name):
        streams.emit(None if cmdlets.prints_nothing(name) else UNKNOWN)
        outcome = True if cmdlets.prints_nothing(name) else None
        return process.shell.as_command([name, *process.args], lambda _: outcome)
    if name.lower() == "start-process":
        streams.emit(UNKNOWN)
        return _start_process(process, arguments)
    if not IS_WINDOWS:
        process.args = _words([_with_wildcards_matched(process.shell, argument) for argument in arguments])
    return _program(process, streams)


def _words(arguments: Sequence[Given]) -> list[str]:
    """Arguments as another program gets them."""
    words = []
    for argument in arguments:
        if argument.label or (argument.is_bare and isinstance(argument.value, list)):
            words.append(argument.label + ",".join(texts_of(argument.value)))
        else:
            words += texts_of(argument.value)
    return words


def _with_wildcards_matched(shell: Shell, argument: Given) -> Given:
    """Outside Windows, PowerShell does for a program what a Unix shell would."""
    pattern = argument.value
    if not argument.is_bare or argument.label or not isinstance(pattern, str) or not re.search(r"[*?]", pattern):
        return argument
    try:
        names = [os.path.basename(path) for path in files.matching(shell, pattern)]
    except OverLimit:
        raise
    except CannotTell:
        return Given(UNKNOWN)
    return Given([pattern[: pattern.rfind("/") + 1] + name for name in names] or pattern)


def _cmdlet(process: Process, cmdlet: cmdlets.Cmdlet, arguments: Sequence[Given], streams: Streams) -> Outcome:
    def give_up(error: CannotTell) -> Outcome:
        streams.emit(UNKNOWN)
        if cmdlet.handler is files.set_location:
            process.shell.cwd = None
        return process.give_up(Reach.ANYWHERE if cmdlet.writes else Reach.READS, str(error))

    def follow(_: Shell) -> Outcome:
        try:
            call = Call(process, bind(cmdlet.parameters, arguments), streams.piped, streams.output is None)
            if not call.has("WhatIf"):
                streams.emit(cmdlet.handler(call))
        except WillFail:
            process.shell.overlay.doubt_later_writes()  # The script may be set to stop at an error.
            return False
        except OverLimit:
            raise
        except CannotTell as error:
            return give_up(error)
        return True

    return process.shell.as_command([cmdlet.name, *process.args], follow, _spellings(cmdlet, arguments))


def _spellings(cmdlet: cmdlets.Cmdlet, arguments: Sequence[Given]) -> tuple[tuple[str, ...], ...]:
    try:
        return cmdlets.spellings(cmdlet, bind(cmdlet.parameters, arguments))
    except CannotTell:
        return ((cmdlet.like, *_words(arguments)),) if cmdlet.like else ()


def _start_process(process: Process, arguments: Sequence[Given]) -> Outcome:
    """The program's command is judged. It may still be running afterwards, so what it writes is not followed."""
    try:
        given = bind(_START_PROCESS, arguments)
    except CannotTell as error:
        return process.give_up(Reach.ANYWHERE, str(error))
    # PowerShell joins the list with spaces, and the program splits it again.
    words = re.findall(r'(?:"[^"]*"|[^\s"])+', as_text(given.get("ArgumentList")))
    command = [program_path(as_text(given.get("FilePath"))), *(word.replace('"', "") for word in words)]

    def start(fork: Shell) -> Outcome:
        if "WorkingDirectory" in given:
            files.enter(fork, as_text(given["WorkingDirectory"]))
        return process.start(fork, command)

    process.shell.trial(start)
    return process.give_up(Reach.ANYWHERE)


def program_path(typed: str) -> str:
    """`git` for `Git.exe`. A path to an .exe or a .cmd is taken for the program of that name, wherever it is."""
    path = typed.replace("\\", "/")
    if installed := re.fullmatch(r"(?i)(?:.*/)?([^/]+)\.(?:exe|cmd)", path):
        path = installed[1].lower()
    elif IS_WINDOWS and "/" not in path:
        path = path.lower()
    return "python" if path == "py" else path


def _program(process: Process, streams: Streams) -> Outcome:
    shell = process.shell
    words = [program_path(process.name), *(_with_home(shell, word) for word in process.args)]
    if process.name.lower() in ("py", "py.exe") and re.fullmatch(r"-\d[\d.]*", "".join(words[1:2])):
        del words[1]  # The version that the launcher is to pick.

    def start(child: Shell) -> Outcome:
        child.streams[0] = Input(as_lines(streams.piped))
        return process.start(child, words)

    if streams.output is None:
        return shell.in_child(start)
    text, outcome = shell.captured(start)
    streams.emit(text if UNKNOWN in text else lines_of(text))
    return outcome


def _with_home(shell: Shell, word: str) -> str:
    return shell.variable("HOME") + word[1:] if word.startswith(("~/", "~\\")) else word
