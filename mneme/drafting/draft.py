"""What a reader of the project's own files gives back."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mneme.decisions.writing.authoring import rule_text
from mneme.errors import place


class Origin(NamedTuple):
    """The statement that a draft comes from."""

    path: str
    line: int
    title: str
    quotation: str = ""  # The file's own words. Once they are gone from it, the decision is stale.
    why: str = ""  # What a person needs to know besides.

    def __str__(self) -> str:
        return place(self.path, self.line)


class Draft(NamedTuple):
    origin: Origin
    kind: str
    fields: Mapping[str, object]

    @property
    def text(self) -> str:
        return rule_text(self.kind, self.fields)

    def to_dict(self) -> dict[str, Any]:
        source = {"path": self.origin.path, "line": self.origin.line}
        return {"kind": self.kind, "rule": self.text, "source": source, "title": self.origin.title}


class Untranslated(NamedTuple):
    """A setting or a file from which no rule is drafted."""

    path: str
    line: int | None
    reason: str

    def __str__(self) -> str:
        return f"{place(self.path, self.line)}: {self.reason}"
