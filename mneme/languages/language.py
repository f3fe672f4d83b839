"""What the table says of one language."""

from enum import Enum
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from mneme.languages import newer_syntax
from mneme.languages.containers.contents import Contents

if TYPE_CHECKING:
    from mneme.languages.reader import Reader


class Holds(Enum):
    CODE = "code that can import and call the project's own"
    SETTINGS = "settings, styles, queries or a script of commands, which import none of it"
    DATA = "prose, data or media"


class Language(NamedTuple):
    name: str
    extensions: str  # These three are lists, with spaces between, in lower case.
    file_names: str = ""
    interpreters: str = ""  # How the first line of a script names it.
    holds: Holds = Holds.CODE
    grammar: str = ""  # A tree-sitter wheel, as `module:function`.
    module: str = ""  # In `readers`. Code that has none is reported as unevaluated.
    container: str = ""  # In `containers`, as `module:function`. It finds the code, where not all of a file is code.
    has_patterns: bool = False  # Whether ast-grep has a grammar of this name. It panics when it is given another.
    dialect_of: tuple[str, ...] = ()  # The languages whose syntax rules cover it too.
    comments: tuple[str, ...] = ()  # How a comment opens. With none, the grammar is asked.

    def unwrap(self, data: bytes) -> Contents:
        if not self.container:
            return Contents(data, newer_syntax.restated(self.name, data))
        module, function = self.container.split(":")
        contents: Contents = getattr(import_module(f"{__package__}.containers.{module}"), function)(data)
        return contents

    @property
    def reader(self) -> "Reader":
        return _reader(self.module)

    def is_one_of(self, names: tuple[str, ...]) -> bool:
        """Whether a rule about the syntax of these languages covers it."""
        return any(name in names for name in (self.name, *self.dialect_of))


@cache
def _reader(module: str) -> "Reader":
    reader: Reader = import_module(f"{__package__}.readers.{module}").READER
    return reader
