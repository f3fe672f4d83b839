"""A rule's fields as they were written, read one at a time."""

from collections.abc import Mapping
from typing import Any

from mneme.errors import MnemeError, did_you_mean
from mneme.rules.patterns import compiled
from mneme.workspace import globs


class Fields:
    """Each reader raises an error that has the field's line."""

    def __init__(self, written: Mapping[str, Any], lines: Mapping[str, int] | None = None) -> None:
        self._written = {name.lower(): value for name, value in written.items()}
        self._lines = {name.lower(): line for name, line in (lines or {}).items()}

    def names(self) -> list[str]:
        return list(self._written)

    def error(self, name: str, message: str, remedy: str) -> MnemeError:
        return MnemeError(message, remedy, line=self._lines.get(name))

    def raw(self, name: str) -> Any:
        """Text, a list or a mapping. None if it is not given."""
        return self._written.get(name)

    def text(self, name: str) -> str:
        value = self._written.get(name, "")
        if not isinstance(value, str):
            raise self.error(name, f"{name} is not one piece of text", "Put it in quotes. This rule takes one value.")
        return value.rstrip("\n")

    def texts(self, name: str) -> tuple[str, ...]:
        """A list, or one entry by itself."""
        value = self._written.get(name) or []
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in values):
            raise self.error(name, f"{name} is not a list of texts", "Put quotes round each entry.")
        return tuple(values)

    def globs(self, name: str) -> tuple[str, ...]:
        for glob in self.texts(name):
            try:
                globs.validate(glob)
            except MnemeError as error:
                raise self.error(name, error.message, error.remedy) from error
        return self.texts(name)

    def pattern(self, name: str) -> str:
        """An RE2 pattern, or "" if it is not given."""
        self.refuse_empty(name)
        try:
            compiled(self.text(name))
        except MnemeError as error:
            raise self.error(name, error.message, error.remedy) from error
        return self.text(name)

    def refuse_empty(self, name: str) -> None:
        """An empty condition would be taken for none, and so make the rule wider than it looks."""
        if name in self._written and not self._written[name]:
            raise self.error(name, f"{name} is empty", "Fill it in, or leave it out.")

    def refuse_scope(self, reason: str) -> None:
        for name in ("include_paths", "exclude_paths"):
            if name in self._written:
                raise self.error(name, f"{name} has no meaning here, since {reason}", "Leave it out.")

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        """The first choice is the default."""
        value = self._written.get(name, choices[0])
        if str(value).lower() not in choices:
            raise self.error(name, f"{name} cannot be {value!r}", did_you_mean(str(value), choices))
        return str(value).lower()

    def flag(self, name: str) -> bool:
        return self.choice(name, ("false", "true", "no", "yes")) in ("true", "yes")
