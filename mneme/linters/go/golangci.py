"""depguard and forbidigo, in versions 1 and 2 of golangci-lint's settings."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from mneme.errors import MnemeError
from mneme.languages.source import Source
from mneme.linters import comments, parsing
from mneme.linters.bans import Ban, Scope, Unfollowed, regex
from mneme.linters.go.restrictions import Exclusion, Filter, ForbiddenIdentifier, GuardedImport
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

_PRINTING = r"^(fmt\.Print(|f|ln)|print|println)$"  # forbidigo's default.
_NO_PACKAGES = ("**/vendor/**", "**/testdata/**", "**/_*/**", "**/.*/**")
_LEFT_OUT_IN_VERSION_1 = ("**/third_party/**", "**/examples/**", "**/Godeps/**", "**/builtin/**")
_FILE_VARIABLES = {"$all": "**/*.go", "$test": "**/*_test.go"}
_NOLINT = re.compile(r"//[/ ]*nolint(?::(?P<linters>[\w, -]+)|(?![\w-]))")


class _Denied(Struct):
    pkg: str
    desc: str = ""


class _List(Struct, rename="kebab"):
    files: list[str] = []
    allow: list[str] = []
    deny: list[_Denied] = []
    list_mode: str = "original"


class _Forbidden(Struct):
    pattern: str = ""
    p: str = ""  # Version 1's name for it.
    pkg: str = ""
    msg: str = ""


class _Exclusion(Struct, rename="kebab"):
    linters: list[str] = []
    path: str = ""
    path_except: str = ""
    text: str = ""
    source: str = ""


def read(file: TextFile, tree: Tree) -> Iterator[Ban | Unfollowed]:
    if "depguard" not in file.text and "forbidigo" not in file.text:
        return
    settings = _parsed(file, tree)
    linters = parsing.table_at(settings, "linters")
    for name, reader in (("depguard", _depguard), ("forbidigo", _forbidigo)):
        options = parsing.table_at(linters, "settings", name) or parsing.table_at(settings, "linters-settings", name)
        has_all = linters.get("default") == "all" or linters.get("enable-all") is True
        is_enabled = has_all or name in parsing.texts(linters.get("enable"))
        if is_enabled and name not in parsing.texts(linters.get("disable")):
            yield from reader(file, options, _linted(file, settings), _filter(file, settings, name))
        elif options:
            yield Unfollowed(file.path, file.line_of(f"{name}:"), f"{name} is not enabled, so it bans nothing")


def _parsed(file: TextFile, tree: Tree) -> dict[str, Any]:
    if file.name.endswith(".toml"):
        return parsing.toml(file)
    return parsing.json(file, tree) if file.name.endswith(".json") else parsing.yaml(file)


def _is_version_2(settings: dict[str, Any]) -> bool:
    return str(settings.get("version")) == "2"


def _matching(file: TextFile, pattern: str) -> Scope:
    """The files whose path from the settings' folder has a match."""
    prefix = re.escape(f"{file.folder}/") if file.folder else ""
    from_the_root = re.sub(r"(?<![\\\[])\^", lambda _start: f"^{prefix}", pattern)
    regex(from_the_root)
    return Scope(pattern=from_the_root)


def _linted(file: TextFile, settings: dict[str, Any]) -> Scope:
    run, issues = parsing.table_at(settings, "run"), parsing.table_at(settings, "issues")
    exclusions = parsing.table_at(settings, "linters", "exclusions")
    left_out = [*_NO_PACKAGES]
    if run.get("tests") is False:
        left_out.append(_FILE_VARIABLES["$test"])
    if not _is_version_2(settings) and issues.get("exclude-dirs-use-default") is not False:
        left_out += _LEFT_OUT_IN_VERSION_1
    patterns = parsing.texts(exclusions.get("paths"))
    patterns += parsing.texts(issues.get("exclude-files")) + parsing.texts(run.get("skip-files"))
    folders = parsing.texts(issues.get("exclude-dirs")) + parsing.texts(run.get("skip-dirs"))
    patterns += [re.sub(r"\$$", "/", folder) for folder in folders]
    only = "|".join(parsing.texts(exclusions.get("paths-except")))
    return Scope(
        (file.beside("**/*.go"),),
        tuple(map(file.beside, left_out)),
        within=(_matching(file, only),),
        without=tuple(_matching(file, pattern) for pattern in patterns),
    )


def _filter(file: TextFile, settings: dict[str, Any], name: str) -> Filter:
    issues, exclusions = parsing.table_at(settings, "issues"), parsing.table_at(settings, "linters", "exclusions")
    rules = parsing.shaped(exclusions.get("rules") or issues.get("exclude-rules") or [], list[_Exclusion])
    rules += [_Exclusion(text=text) for text in parsing.texts(issues.get("exclude"))]
    ignoring_case = "" if _is_version_2(settings) else "(?i)"
    dropped = []
    for rule in rules:
        if rule.linters and name not in rule.linters:
            continue
        scope = _matching(file, rule.path)
        if rule.path_except:
            scope = scope.less(_matching(file, rule.path_except))
        exclusion = Exclusion(scope, ignoring_case + rule.text, ignoring_case + rule.source)
        regex(exclusion.text), regex(exclusion.source)
        dropped.append(exclusion)
    usual = "strict" if _is_version_2(settings) else "lax"
    return Filter(tuple(dropped), str(exclusions.get("generated") or issues.get("exclude-generated") or usual))


def _depguard(file: TextFile, options: dict[str, Any], linted: Scope, dropped: Filter) -> Iterator[Ban | Unfollowed]:
    if not options.get("rules"):
        yield Unfollowed(file.path, file.line_of("depguard"), "depguard has no `rules`, and only those are read")
        return
    for name, guard in parsing.shaped(options["rules"], dict[str, _List]).items():
        chosen = tuple(_file_glob(file, pattern) for pattern in guard.files if not pattern.startswith("!"))
        spared = tuple(_file_glob(file, pattern[1:]) for pattern in guard.files if pattern.startswith("!"))
        scope = linted._replace(within=(*linted.within, Scope(chosen or ("**",), spared)))
        mode, allowed = guard.list_mode.lower(), tuple(guard.allow)
        issue = f"is not allowed from list '{name}'"
        if mode == "strict" or (mode == "original" and allowed):
            restriction = GuardedImport("", allowed, issue, dropped)
            yield Ban(file.path, file.line_of("depguard:", name, "allow"), "depguard", restriction, scope)
        for denied in guard.deny:
            winning = () if mode == "original" else tuple(each for each in allowed if each.startswith(denied.pkg))
            restriction = GuardedImport(denied.pkg, winning, f"{issue}: {denied.desc}", dropped)
            yield Ban(
                file.path, file.line_of("depguard:", name, denied.pkg), "depguard", restriction, scope, denied.desc
            )


def _file_glob(file: TextFile, pattern: str) -> str:
    """depguard matches the absolute path, and its `**` may be a part of a name."""
    glob = _FILE_VARIABLES.get(pattern, pattern)
    if placed := re.match(r"\$\{(base|config)-path\}/", glob):
        glob = file.beside(glob[placed.end() :])
    return re.sub(r"(^|/)\*\*(?=[^/])", r"\1**/*", glob)


def _forbidigo(file: TextFile, options: dict[str, Any], linted: Scope, dropped: Filter) -> Iterator[Ban | Unfollowed]:
    knows_types = options.get("analyze-types") is True
    spares_examples = options.get("exclude-godoc-examples") is not False
    for written in parsing.shaped(options.get("forbid") or [_PRINTING], list[str | _Forbidden]):
        entry = _Forbidden(written) if isinstance(written, str) else written
        pattern = entry.pattern or entry.p
        line = file.line_of("forbidigo:", pattern)
        try:
            regex(pattern), regex(entry.pkg)
        except MnemeError as error:
            yield Unfollowed(file.path, line, error.message)
            continue
        if knows_types and pattern.count(r"\.") > 1:
            yield Unfollowed(file.path, line, f"{pattern} names a method, and mneme does not work out types")
            continue
        issue = f'because "{entry.msg}"' if entry.msg else f"by pattern `{pattern}`"
        restriction = ForbiddenIdentifier(pattern, entry.pkg, knows_types, spares_examples, issue, dropped)
        yield Ban(file.path, line, "forbidigo", restriction, linted, entry.msg)


def suppression(source: Source, line: int, check: str) -> int | None:
    """On a line of its own, the comment is for the whole statement, declaration or file that follows."""
    for comment in comments.directives(source, _NOLINT):
        linters = re.findall(r"[\w-]+", comment.match["linters"] or "all")
        if check not in linters and "all" not in linters:
            continue
        following = comments.next_code_line(source, comment.line, b"//") if comment.stands_alone else comment.line
        is_for_the_file = source.lines[following - 1].startswith(b"package ") and comment.stands_alone
        lines = comments.statement_lines(source, following) if comment.stands_alone else [comment.line]
        if is_for_the_file or line in lines:
            return comment.line
    return None
