"""The arguments of a program whose options are known, in the order in which they were given."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from mneme.commands.options import Option, definitions, is_option, split_word


class Arguments(NamedTuple):
    options: list[Option]
    operands: list[str]

    @classmethod
    def parse(cls, words: Sequence[str], written: str) -> "Arguments":
        """`written` has the options that take a value, in the notation of the table of programs."""
        known = definitions(written)
        remaining = deque(words)
        options: list[Option] = []
        operands: list[str] = []
        while remaining:
            word = remaining.popleft()
            if word == "--":
                return cls(options, [*operands, *remaining])
            if not is_option(word):
                operands.append(word)
                continue
            for spelling, value in split_word(word, known, has_clusters=True):
                definition = known.get(spelling)
                if definition and definition.needs_value and value is None and remaining:
                    value = remaining.popleft()
                options.append(Option(definition.names[0] if definition else spelling, value))
        return cls(options, operands)

    def has(self, *names: str) -> bool:
        return any(option.name in names for option in self.options)

    def values(self, *names: str) -> list[str]:
        return [option.value for option in self.options if option.name in names and option.value is not None]

    def value(self, name: str) -> str | None:
        """Where an option is repeated, the last one counts."""
        values = self.values(name)
        return values[-1] if values else None
