"""Carrying a script out, where there is no sed that can do so in a sandbox."""

from collections.abc import Sequence

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.budget import Budget, bounded
from mneme.predict.shell.sed.script import Address, Command, Substitution


def edited(commands: Sequence[Command], is_quiet: bool, budget: Budget, text: str) -> str:
    if UNKNOWN in text or text != text.encode(errors="replace").decode():
        return UNKNOWN
    lines = text.removesuffix("\n").split("\n") if text else []
    editor = _Editor(len(lines))
    for line in lines:
        budget.check_time()
        editor.edit(line, commands, is_quiet)
    result = "".join(editor.output)
    if result and not text.endswith("\n"):  # Whether sed ends the last line depends on its version.
        return result.removesuffix("\n") + UNKNOWN
    return result


class _Editor:
    def __init__(self, line_count: int) -> None:
        self.output: list[str] = []
        self._size = 0
        self._line_count = line_count
        self._number = 0
        self._line = ""
        self._appended: list[str] = []
        self._open_ranges: set[int] = set()  # By the identity of their commands.
        self._begun: set[int] = set()

    def edit(self, line: str, commands: Sequence[Command], is_quiet: bool) -> None:
        self._number += 1
        self._line, self._appended = line, []
        if self._is_kept_by(commands) and not is_quiet:
            self._print(self._line)
        for text in self._appended:
            self._print(text)

    def _print(self, text: str) -> None:
        self._size += len(text) + 1
        bounded(self._size)
        self.output.append(text + "\n")

    def _is_kept_by(self, commands: Sequence[Command]) -> bool:
        for command in commands:
            if self._is_selected_by(command) == command.is_negated:
                continue
            if command.letter in "ic":
                self._print(command.text)
            elif command.letter == "a":
                self._appended.append(command.text)
            elif command.letter == "p":
                self._print(self._line)
            elif command.substitution:
                self._substitute(command.substitution)
            if command.letter in "cd" or not self._is_kept_by(command.block):
                return False
        return True

    def _is_selected_by(self, command: Command) -> bool:
        if command.last is None:
            return command.first is None or self._is_at(command.first)
        is_open = id(command) in self._open_ranges
        if not is_open and not self._is_at(command.first):
            if isinstance(command.first, int) and self._number > command.first and id(command) not in self._begun:
                raise CannotTell("the seds differ about a range whose first line is skipped")
            return False
        self._begun.add(id(command))
        self._open_ranges.discard(id(command))
        if isinstance(command.last, int):
            if is_open and self._number > command.last:  # An earlier command has deleted its last line.
                return False
            ends_here = self._number >= command.last
        else:
            ends_here = is_open and self._is_at(command.last)
        if not ends_here:
            self._open_ranges.add(id(command))
        return True

    def _is_at(self, address: Address) -> bool:
        if isinstance(address, int | str):
            return self._number == (self._line_count if address == "$" else address)
        return address.search(self._line) is not None

    def _substitute(self, substitution: Substitution) -> None:
        parts: list[str] = []
        end = size = 0
        for match in substitution.pattern.finditer(self._line):
            if parts and match.start() == match.end() == end:  # An empty match right after another does not count.
                continue
            new = "".join(each if isinstance(each, str) else match[each] or "" for each in substitution.replacement)
            size += len(new)
            bounded(size)
            parts += [self._line[end : match.start()], new]
            end = match.end()
            if not substitution.is_global:
                break
        self._line = "".join(parts) + self._line[end:]
        if parts and substitution.prints:
            self._print(self._line)
