"""FORBID_DEPENDENCY: an import, a manifest entry or an install command."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme.ecosystems import manifests
from mneme.ecosystems.installs import MANIFESTS, installed_by
from mneme.ecosystems.packages import Package
from mneme.languages.imports import Import, Name, imports_of, js
from mneme.languages.source import Source
from mneme.languages.table import Language
from mneme.model import Command, Rule
from mneme.rules import call
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt, Hit, Kind
from mneme.workspace.globs import in_scope
from mneme.workspace.tree import Tree


class Options(NamedTuple):
    allow_type_imports: bool = False


def _read(fields: Fields) -> tuple[str, Options]:
    return fields.text("value"), Options(fields.choice("type_imports", ("forbid", "allow")) == "allow")


def reads(rule: Rule, path: str) -> bool:
    return call.reads(rule, path) or manifests.reader_for(path) is not None


def _named(rule: Rule) -> str:
    """The value, less a wildcard for what is below it, which is covered anyway."""
    return re.sub(r"(\.|/|::|:)\*+$", "", rule.value)


def _doubts(rule: Rule) -> Iterator[Doubt]:
    is_name = not re.search(r"""[\s,"'`*<>=]""", _named(rule))
    if not is_name:
        remedy = "Name one module or package, with no quotes, version or remark."
        yield Doubt(f"{rule.kind} {rule.value} matches nothing", remedy)


def find(rule: Rule, source: Source) -> Iterator[Hit]:
    if manifests.reader_for(source.path):
        return (
            Hit(_unversioned(p.key), p.start, p.end, is_import=True)
            for p in source.derive(_packages)
            if p.is_named(_named(rule))
        )
    language = call.language_to_read(source)
    return _find_imports(rule, source, language) if language else iter(())


def find_install(rule: Rule, command: Command, _tree: Tree) -> Iterator[str]:
    for package in installed_by(command.words):
        # A scoped rule is a boundary, not a ban: it covers an install only where it covers the manifest.
        beside = (posixpath.join(command.cwd or "", name) for name in MANIFESTS[package.ecosystem])
        if package.is_named(_named(rule)) and any(in_scope(rule, path) for path in beside):
            yield package.name


def _packages(source: Source) -> list[Package]:
    reader = manifests.reader_for(source.path)
    return list(reader(source)) if reader else []


def _spellings(value: str, language: Language) -> set[Name]:
    if language.reader == "js":
        path = value.removeprefix("./").rstrip("/")
        return {js.module_name(path), js.module_name(js.without_extension(path) if "/" in path else path)}
    if language.separator == "/":
        return {tuple(value.split("/"))}
    first, *rest = value.replace("-", "_").split(language.separator)
    return {(first, *rest), (first.lower(), *rest)}  # The distribution Flask is imported as flask.


def _find_imports(rule: Rule, source: Source, language: Language) -> Iterator[Hit]:
    # A relative import can take any part of the name from the file's own path.
    wanted = [
        name
        for name in _spellings(_named(rule), language)
        if all(part in source.path or part == "crate" or source.mentions(part) for part in reversed(name))
    ]
    if not wanted:
        return
    # `./lodash` is not the package lodash, so a lone word is a path only where it names a folder at the root.
    is_path = "/" in _named(rule) or source.exists(_named(rule) + "/")
    beyond_own_folders = [name for name in wanted if name[1:] or name[0] not in source.path.split("/")[:-1]]
    matched = [
        (entry, name)
        for entry in imports_of(source)
        if (is_path or not entry.local) and not (entry.type_only and rule.options.allow_type_imports)
        # A local folder may share a package's name, and its files' imports of each other are not that package.
        if (name := _matching(entry, beyond_own_folders if entry.relative else wanted))
    ]
    # A file that only spells the name out in full has one dependency, however often it does so.
    for entry, name in [pair for pair in matched if not pair[0].mention] or matched[:1]:
        yield Hit(
            _unversioned(language.separator.join(name)),
            entry.start,
            entry.end,
            len(entry.bindings) or 1,
            is_import=True,
            names=tuple(local for local, _ in entry.bindings),
        )


def _unversioned(module: str) -> str:
    """Moving to a Go module's next major version is not a new dependency."""
    return re.sub(r"/v\d+\b", "", module)


def _matching(entry: Import, wanted: list[Name]) -> Name | None:
    """The module by which this import falls under one of the wanted names."""
    for module in (entry.module, *entry.other_names):
        for name in wanted:
            if module[: len(name)] == name:
                return name if entry.mention else module
            if module == name[:-1] and name[-1] in entry.members:
                return name
    return None


def _is_as_strict(new: Rule, old: Rule) -> bool:
    is_wider = old.value.startswith(tuple(new.value + separator for separator in (".", "/", "::")))
    return (is_wider or new.value == old.value) and new.options in (Options(), old.options)


KIND = Kind(
    describe=lambda rule: f"do not import, declare or install `{rule.value}`",
    fields=("type_imports",),
    read=_read,
    in_text=find,
    in_command=find_install,
    concerns=reads,
    is_as_strict=_is_as_strict,
    doubts=_doubts,
    as_peer_entry=lambda rule: ("constraints", f"no {rule.value}"),
)
