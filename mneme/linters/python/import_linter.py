"""import-linter's contracts, from pyproject.toml, setup.cfg or .importlinter."""

import configparser
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from mneme.errors import MnemeError
from mneme.linters import parsing
from mneme.linters.bans import Ban, Scope, Unfollowed, Written
from mneme.linters.python.modules import Modules
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

_IGNORING = ("ignore_imports", "ignored_imports", "allowed_imports")


class _Options(NamedTuple):
    """A section's options. TOML has lists and booleans, where INI has lines of text."""

    written: dict[str, Any]

    def texts(self, name: str) -> list[str]:
        value = self.written.get(name, [])
        entries = value if isinstance(value, list) else str(value).split("\n")
        return [str(entry).strip() for entry in entries if str(entry).strip()]

    def flag(self, name: str, default: bool = False) -> bool:
        return str(self.written.get(name, default)).lower() == "true"


class _Contract(NamedTuple):
    options: _Options
    session: _Options
    file: TextFile
    modules: Modules

    @property
    def name(self) -> str:
        return " ".join(self.options.texts("name"))

    @property
    def line(self) -> int:
        return self.file.line_of("importlinter", "contract", self.name)

    def ban(self, kind: str, fields: Mapping[str, object], scope: Scope | None = None) -> Ban:
        edges = [edge for name in _IGNORING for edge in self.options.texts(name)]
        shared: dict[str, object] = {"ignore_imports": [self._edge(edge) for edge in edges]}
        if self.session.flag("exclude_type_checking_imports"):
            shared["type_imports"] = "allow"
        written = Written(kind, {**fields, **shared})
        guidance = " ".join(self.options.texts("broken_contract_guidance"))
        return Ban(self.file.path, self.line, self.name, written, scope or Scope((self.file.beside("**"),)), guidance)

    def unfollowed(self, reason: str) -> Unfollowed:
        return Unfollowed(self.file.path, self.line, f'in "{self.name}", {reason}')

    def _edge(self, written: str) -> str:
        return " -> ".join(self.modules.exactly(end.strip()) for end in written.split("->"))


def read(file: TextFile, tree: Tree) -> Iterator[Ban | Unfollowed]:
    session, contracts = _from_toml(file) if file.path.endswith(".toml") else _from_ini(file)
    modules = Modules(tree, [file.folder, file.beside("src"), file.beside("lib")])
    for options in contracts:
        kind = " ".join(options.texts("type"))
        contract = _Contract(options, session, file, modules)
        if kind not in _READERS:
            yield contract.unfollowed(f"the type {kind!r} has no counterpart")
        elif not options.flag("as_packages", default=True):
            yield contract.unfollowed("as_packages is off, and a rule's name always covers what is below it")
        else:
            yield from _READERS[kind](contract)


def _from_toml(file: TextFile) -> tuple[_Options, list[_Options]]:
    session = parsing.table_at(parsing.toml(file), "tool", "importlinter")
    contracts = parsing.shaped(session.get("contracts", []), list[dict[str, Any]])
    return _Options(session), [_Options(contract) for contract in contracts]


def _from_ini(file: TextFile) -> tuple[_Options, list[_Options]]:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(file.text, file.path)
    except configparser.Error as error:
        raise MnemeError(f"it is not valid INI ({' '.join(error.message.split())})") from error
    session = dict(parser["importlinter"]) if parser.has_section("importlinter") else {}
    contracts = [dict(parser[name]) for name in parser.sections() if name.startswith("importlinter:")]
    return _Options(session), [_Options(contract) for contract in contracts]


def _forbidden(contract: _Contract) -> Iterator[Ban | Unfollowed]:
    modules = contract.modules
    sources = [name for pattern in contract.options.texts("source_modules") for name in modules.expand(pattern)]
    sources = list(filter(modules.place, sources))
    if not sources:
        yield contract.unfollowed("none of the source modules was found")
        return
    forbidden = [name for written in contract.options.texts("forbidden_modules") for name in _names(contract, written)]
    indirect = not contract.options.flag("allow_indirect_imports")

    def ban(source: str, names: list[str], excepted: list[str], left_out: list[str]) -> Ban:
        fields = {"value": names, "except": excepted, "indirect": indirect}
        return contract.ban("FORBID_DEPENDENCY", fields, Scope(modules.globs([source]), modules.globs(left_out)))

    # Where a source and a forbidden module overlap, imports within the overlap are allowed.
    for source in sources:
        if outer := [name for name in forbidden if not _is_within(name, source)]:
            lies_in_one = any(_is_within(source, name) for name in outer)
            yield ban(source, outer, [source] if lies_in_one else [], [])
        for inner in (name for name in forbidden if name.startswith(f"{source}.")):
            yield ban(source, [inner], [], [inner])


def _is_within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def _names(contract: _Contract, written: str) -> list[str]:
    """A final wildcard is spelt out, since in a rule `app.*` would cover `app` itself."""
    spelt_out = contract.modules.expand(written) if written.endswith("*") else []
    return spelt_out or [written]


def _protected(contract: _Contract) -> Iterator[Ban | Unfollowed]:
    roots = contract.modules.globs(contract.session.texts("root_package") + contract.session.texts("root_packages"))
    allowed = contract.modules.globs(contract.options.texts("allowed_importers"))
    for written in contract.options.texts("protected_modules"):
        for module in _names(contract, written):
            own = contract.modules.globs([module])
            yield contract.ban("FORBID_DEPENDENCY", {"value": module}, Scope(roots, own + allowed))


def _independence(contract: _Contract) -> Iterator[Ban | Unfollowed]:
    members = contract.options.texts("modules")
    yield contract.ban("REQUIRE_INDEPENDENCE", {"value": members, "indirect": True})


def _layers(contract: _Contract) -> Iterator[Ban | Unfollowed]:
    written = contract.options.texts("containers")
    prefixes = [f"{container}." for pattern in written for container in contract.modules.expand(pattern)]
    if written and not prefixes:
        yield contract.unfollowed("none of the containers was found")
        return
    for prefix in prefixes or [""]:
        layers = [_layer(contract.modules, prefix, line) for line in contract.options.texts("layers")]
        present = [layer for layer in layers if layer]
        if len(present) > 1 or any(isinstance(layer, list) for layer in present):
            yield contract.ban("REQUIRE_LAYERS", {"value": present, "indirect": True})
    if contract.options.flag("exhaustive"):
        yield contract.unfollowed("no rule says that the layers are exhaustive")


def _layer(modules: Modules, prefix: str, line: str) -> str | list[str]:
    """`a | b` are siblings that are independent, `a : b` may import each other, and `(a)` need not exist."""
    names = []
    for part in map(str.strip, line.replace(":", "|").split("|")):
        name = part.strip("() ")
        if not part.startswith("(") or modules.place(prefix + name):
            names.append(name)
    if ":" in line and len(names) > 1:
        return prefix + "{" + ",".join(names) + "}"
    return prefix + names[0] if len(names) == 1 else [prefix + name for name in names]


def _acyclic_siblings(contract: _Contract) -> Iterator[Ban | Unfollowed]:
    for pattern in contract.options.texts("ancestors"):
        for ancestor in contract.modules.expand(pattern):
            if folder := contract.modules.place(ancestor):
                yield contract.ban("FORBID_CYCLES", {"value": f"{folder}/*"})
    if contract.options.texts("depth") != ["0"]:
        yield contract.unfollowed("only circles among each ancestor's own children are followed, not deeper ones")


_READERS: dict[str, Callable[[_Contract], Iterator[Ban | Unfollowed]]] = {
    "forbidden": _forbidden,
    "protected": _protected,
    "independence": _independence,
    "layers": _layers,
    "acyclic_siblings": _acyclic_siblings,
}
