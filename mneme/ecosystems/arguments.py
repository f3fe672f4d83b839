"""An install command's words, sorted into options and operands."""

from collections.abc import Sequence


class Arguments:
    """`valued` lists the options that take a value, with spaces between them."""

    def __init__(self, words: Sequence[str], valued: str, *, clusters: bool = True) -> None:
        self.operands: list[str] = []
        self._options: list[tuple[str, str]] = []
        self._valued = valued.split()
        self._rest = iter(words[1:])
        for word in self._rest:
            if word == "--":
                self.operands += self._rest
            elif word == "-" or not word.startswith("-"):
                self.operands.append(word)
            elif word.startswith("--") or word.partition("=")[0] in self._valued or not clusters:
                self._read_option(word)
            else:
                self._read_cluster(word[1:])

    def _read_option(self, word: str) -> None:
        name, equals, value = word.partition("=")
        if not equals and name in self._valued:
            value = next(self._rest, "")
        self._options.append((name, value))

    def _read_cluster(self, letters: str) -> None:
        """Short options in one word, as in `-dG ml` and `-rdev.txt`."""
        for index, letter in enumerate(letters):
            name = f"-{letter}"
            if name in self._valued:
                self._options.append((name, letters[index + 1 :] or next(self._rest, "")))
                return
            self._options.append((name, ""))

    def has(self, *names: str) -> bool:
        return bool(self.values(*names))

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self._options if name in names]

    def value(self, *names: str) -> str:
        """The last that is given, or "" if none is."""
        values = self.values(*names)
        return values[-1] if values else ""

    def after(self, *subcommands: str) -> list[str] | None:
        """The operands that follow one of these subcommands. None if the command is another."""
        for subcommand in subcommands:
            words = subcommand.split()
            if self.operands[: len(words)] == words:
                return self.operands[len(words) :]
        return None
