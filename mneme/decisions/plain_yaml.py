"""YAML in which every scalar is text, so that `no` and `1.10` stay as typed."""

from collections.abc import Iterator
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

    def value(event: Any, events: Iterator[Any], depth: int) -> Any:
        line = first_line + event.start_mark.line
        if isinstance(event, yaml.AliasEvent):
            raise MnemeError("YAML aliases are not allowed", "Write the value out, or quote it.", line=line)
        if depth > limits.YAML_DEPTH:
            raise MnemeError(f"the YAML is nested more than {limits.YAML_DEPTH} deep", "Flatten it.", line=line)
        if isinstance(event, yaml.ScalarEvent):
            return event.value
        items, fields = [], Fields()
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            items.append(item := value(inner, events, depth + 1))
            if isinstance(event, yaml.MappingStartEvent):
                line = first_line + inner.start_mark.line
                if str(item) in fields:
                    raise MnemeError(f"{item} is given twice", "Keep one.", line=line)
                fields[str(item)], fields.lines[str(item)] = value(next(events), events, depth + 1), line
        return fields if isinstance(event, yaml.MappingStartEvent) else items

    try:
        events = iter(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
        documents = [value(event, events, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "")
        line = first_line + min(mark.line if mark else 0, text.rstrip("\n").count("\n"))
        raise MnemeError(f"the YAML is not valid ({cause})", _QUOTE, line=line) from error
    if documents[1:]:
        raise MnemeError("there is more than one YAML document", "Remove the `---` between them.", line=first_line)
    return documents[0] if documents else Fields()
