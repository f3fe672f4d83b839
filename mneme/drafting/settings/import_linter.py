"""import-linter's contracts, from pyproject.toml, setup.cfg or .importlinter."""

import configparser
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from mneme.drafting.draft import Draft, File, Origin, Untranslated, one_or_list
from mneme.drafting.settings import parsing
from mneme.drafting.settings.python_modules import Modules
from mneme.errors import MnemeError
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
    origin: Origin
    modules: Modules

    def draft(self, kind: str, fields: Mapping[str, object]) -> Draft:
        edges = [edge for name in _IGNORING for edge in self.options.texts(name)]
        shared: dict[str, object] = {
            "ignore_imports": [self._edge(edge) for edge in edges],
            "instead": " ".join(self.options.texts("broken_contract_guidance")),
        }
        if self.session.flag("exclude_type_checking_imports"):
            shared["type_imports"] = "allow"
        return Draft(self.origin, kind, {**fields, **shared})

    def untranslated(self, reason: str) -> Untranslated:
        return Untranslated(self.origin.path, self.origin.line, f'in "{self.origin.title}", {reason}')

    def _edge(self, written: str) -> str:
        return " -> ".join(self.modules.exactly(end.strip()) for end in written.split("->"))


def translate(file: File, tree: Tree) -> Iterator[Draft | Untranslated]:
    if "importlinter" not in file.text:
        return
    session, contracts = _from_toml(file) if file.path.endswith(".toml") else _from_ini(file)
    modules = Modules(tree, [file.folder, file.beside("src"), file.beside("lib")])
    for options in contracts:
        name = " ".join(options.texts("name")) or "An import contract"
        kind = " ".join(options.texts("type"))
        origin = Origin(file.path, file.line_of("importlinter", "contract", name), name)
        contract = _Contract(options, session, origin, modules)
        if kind not in _TRANSLATORS:
            yield contract.untranslated(f"the type {kind!r} has no counterpart")
        elif not options.flag("as_packages", default=True):
            yield contract.untranslated("as_packages is off, and a rule's name always covers what is below it")
        else:
            yield from _TRANSLATORS[kind](contract)


def _from_toml(file: File) -> tuple[_Options, list[_Options]]:
    session = parsing.table_at(parsing.toml(file), "tool", "importlinter")
    contracts = parsing.shaped(session.get("contracts", []), list[dict[str, Any]])
    return _Options(session), [_Options(contract) for contract in contracts]


def _from_ini(file: File) -> tuple[_Options, list[_Options]]:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(file.text, file.path)
    except configparser.Error as error:
        raise MnemeError(f"it is not valid INI ({' '.join(error.message.split())})") from error
    session = dict(parser["importlinter"]) if parser.has_section("importlinter") else {}
    contracts = [dict(parser[name]) for name in parser.sections() if name.startswith("importlinter:")]
    return _Options(session), [_Options(contract) for contract in contracts]


def _forbidden(contract: _Contract) -> Iterator[Draft | Untranslated]:
    modules = contract.modules
    sources = [name for pattern in contract.options.texts("source_modules") for name in modules.expand(pattern)]
    sources = list(filter(modules.place, sources))
    if not sources:
        yield contract.untranslated("none of the source modules was found")
        return
    forbidden = [name for written in contract.options.texts("forbidden_modules") for name in _names(contract, written)]
    indirect = not contract.options.flag("allow_indirect_imports")

    def draft(importers: list[str], names: list[str], more: Mapping[str, object]) -> Draft:
        fields = {"value": one_or_list(names), "include_paths": modules.globs(importers), "indirect": indirect}
        return contract.draft("FORBID_DEPENDENCY", {**fields, **more})

    # Where a source and a forbidden module overlap, imports within the overlap are allowed.
    overlapping = [source for source in sources if any(_overlap(source, name) for name in forbidden)]
    if apart := [source for source in sources if source not in overlapping]:
        yield draft(apart, forbidden, {})
    for source in overlapping:
        if outer := [name for name in forbidden if not _is_within(name, source)]:
            yield draft([source], outer, {"except": [source]})
        for inner in (name for name in forbidden if name.startswith(f"{source}.")):
            yield draft([source], [inner], {"exclude_paths": modules.globs([inner])})


def _overlap(one: str, other: str) -> bool:
    return _is_within(one, other) or _is_within(other, one)


def _is_within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def _names(contract: _Contract, written: str) -> list[str]:
    """A final wildcard is spelt out, since in a rule `app.*` would cover `app` itself."""
    spelt_out = contract.modules.expand(written) if written.endswith("*") else []
    return spelt_out or [written]


def _protected(contract: _Contract) -> Iterator[Draft | Untranslated]:
    roots = contract.modules.globs(contract.session.texts("root_package") + contract.session.texts("root_packages"))
    allowed = contract.modules.globs(contract.options.texts("allowed_importers"))
    for written in contract.options.texts("protected_modules"):
        for module in _names(contract, written):
            own = contract.modules.globs([module])
            fields: dict[str, object] = {"value": module, "include_paths": roots, "exclude_paths": own + allowed}
            yield contract.draft("FORBID_DEPENDENCY", fields)


def _independence(contract: _Contract) -> Iterator[Draft | Untranslated]:
    members = one_or_list(contract.options.texts("modules"))
    yield contract.draft("REQUIRE_INDEPENDENCE", {"value": members, "indirect": True})


def _layers(contract: _Contract) -> Iterator[Draft | Untranslated]:
    written = contract.options.texts("containers")
    prefixes = [f"{container}." for pattern in written for container in contract.modules.expand(pattern)]
    if written and not prefixes:
        yield contract.untranslated("none of the containers was found")
        return
    for prefix in prefixes or [""]:
        layers = [_layer(contract.modules, prefix, line) for line in contract.options.texts("layers")]
        present = [layer for layer in layers if layer]
        if len(present) > 1 or any(isinstance(layer, list) for layer in present):
            yield contract.draft("REQUIRE_LAYERS", {"value": present, "indirect": True})
    if contract.options.flag("exhaustive"):
        yield contract.untranslated("no rule says that the layers are exhaustive")


def _layer(modules: Modules, prefix: str, line: str) -> str | list[str]:
    """`a | b` are siblings that are independent, `a : b` may import each other, and `(a)` need not exist."""
    names = []
    for part in map(str.strip, line.replace(":", "|").split("|")):
        name = part.strip("() ")
        if not part.startswith("(") or modules.place(prefix + name):
            names.append(name)
    if ":" in line and len(names) > 1:
        return prefix + "{" + ",".join(names) + "}"
    return one_or_list([prefix + name for name in names])


def _acyclic_siblings(contract: _Contract) -> Iterator[Draft | Untranslated]:
    for pattern in contract.options.texts("ancestors"):
        for ancestor in contract.modules.expand(pattern):
            if folder := contract.modules.place(ancestor):
                yield contract.draft("FORBID_CYCLES", {"value": f"{folder}/*"})
    if contract.options.texts("depth") != ["0"]:
        yield contract.untranslated("only circles among each ancestor's own children are drafted, not deeper ones")


_TRANSLATORS: dict[str, Callable[[_Contract], Iterator[Draft | Untranslated]]] = {
    "forbidden": _forbidden,
    "protected": _protected,
    "independence": _independence,
    "layers": _layers,
    "acyclic_siblings": _acyclic_siblings,
}
