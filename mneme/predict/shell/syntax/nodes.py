"""A command line as a tree."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias


class Text(NamedTuple):
    text: str
    quoted: bool = False


class Parameter(NamedTuple):
    name: str
    quoted: bool
    operator: str = ""
    operand: "Word" = ()


class Substitution(NamedTuple):
    script: "Node"
    quoted: bool


class Computed(NamedTuple):
    """Arithmetic, an array or a process substitution. Its side effects are followed, and an array's items."""

    inner: "Word"
    items: "tuple[Word, ...] | None" = None


class Template(NamedTuple):
    """A stretch of an unquoted heredoc with only escapes and plain variables in it. It may be very long."""

    text: str


Part: TypeAlias = Text | Template | Parameter | Substitution | Computed
Word: TypeAlias = tuple[Part, ...]


@dataclass
class Redirect:
    descriptor: int | None
    operator: str
    target: Word  # For a heredoc, its body, which is filled in at the end of the line.


@dataclass
class Simple:
    words: list[Word] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)


class Sequence(NamedTuple):
    steps: tuple["Node", ...]


class ChainLink(NamedTuple):
    runs_on_success: bool  # True after `&&`, and False after `||`.
    command: "Node"


class AndOr(NamedTuple):
    first: "Node"
    rest: tuple[ChainLink, ...]


class Pipeline(NamedTuple):
    stages: tuple["Node", ...]


class Not(NamedTuple):
    body: "Node"


class Subshell(NamedTuple):
    body: "Node"
    background: bool = False


class Redirected(NamedTuple):
    body: "Node"
    redirects: list[Redirect]


class If(NamedTuple):
    condition: "Node"
    then: "Node"
    otherwise: "Node"


class For(NamedTuple):
    variable: str
    words: list[Word]
    body: "Node"


class While(NamedTuple):
    condition: "Node"
    body: "Node"


class Case(NamedTuple):
    subject: Word
    arms: tuple[tuple[list[Word], "Node"], ...]


class Function(NamedTuple):
    name: str
    body: "Node"


Node: TypeAlias = (
    Simple | Sequence | AndOr | Pipeline | Not | Subshell | Redirected | If | For | While | Case | Function
)


def bare(word: Word) -> str:
    """The word's text if it is neither quoted nor expanded, as a reserved word must be."""
    return word[0].text if len(word) == 1 and isinstance(word[0], Text) and not word[0].quoted else ""
