"""YAML in which every scalar is text, so that `no` and `1.10` stay as typed."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from mneme import limits
from mneme.errors import MnemeError

_QUOTE = "Check the indentation, and put quotes round a value that holds `: ` or starts with * @ ` { or [."


class Fields(dict[str, Any]):
    """A mapping that remembers each key's line."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}


def load(text: str, first_line: int = 1) -> Any:
    import yaml

    try:
        events = iter(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
        reader = _Reader(events, first_line)
        documents = [reader.value(event, depth=0) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "")
        last_line = text.rstrip("\n").count("\n")
        line = first_line + min(mark.line if mark else 0, last_line)
        raise MnemeError(f"the YAML is not valid ({cause})", _QUOTE, line=line) from error
    if len(documents) > 1:
        raise MnemeError("there is more than one YAML document", "Remove the `---` between them.", line=first_line)
    return documents[0] if documents else Fields()


class _Reader:
    """Builds values from the parser's events, and so refuses aliases and deep nesting before they cost anything."""

    def __init__(self, events: Iterator[Any], first_line: int) -> None:
        self._events, self._first_line = events, first_line

    def value(self, event: Any, depth: int) -> Any:
        import yaml

        line = self._line(event)
        if isinstance(event, yaml.AliasEvent):
            raise MnemeError("YAML aliases are not allowed", "Write the value out, or quote it.", line=line)
        if depth > limits.YAML_DEPTH:
            raise MnemeError(f"the YAML is nested more than {limits.YAML_DEPTH} deep", "Flatten it.", line=line)
        if isinstance(event, yaml.ScalarEvent):
            return event.value
        members = takewhile(lambda member: not isinstance(member, yaml.CollectionEndEvent), self._events)
        if isinstance(event, yaml.MappingStartEvent):
            return self._mapping(members, depth + 1)
        return [self.value(member, depth + 1) for member in members]

    def _mapping(self, keys: Iterator[Any], depth: int) -> Fields:
        fields = Fields()
        for event in keys:
            key = str(self.value(event, depth))
            if key in fields:
                raise MnemeError(f"{key} is given twice", "Keep one.", line=self._line(event))
            fields[key] = self.value(next(self._events), depth)
            fields.lines[key] = self._line(event)
        return fields

    def _line(self, event: Any) -> int:
        return self._first_line + int(event.start_mark.line)
