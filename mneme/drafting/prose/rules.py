"""A ban as rules. The shape of each name says whether it is a command, a path, a module, a call or a word."""

import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from mneme import ecosystems, limits
from mneme.decisions.syntax.document import plain
from mneme.drafting.prose import grammar, places
from mneme.drafting.prose.bans import Ban
from mneme.drafting.prose.passages import TERM, Passage
from mneme.drafting.prose.places import FILE_NAME
from mneme.languages import table as languages
from mneme.languages.source import Source
from mneme.workspace import globs
from mneme.workspace.tree import Tree

Written = tuple[str, dict[str, Any]]  # A kind and its fields.

_PROGRAMS = re.compile(
    r"(npm|npx|yarn|pnpm|pnpx|bunx?|deno|node|ts-node|tsc|pip3?|pipx|pipenv|poetry|pdm|uvx?|conda|python3?|pytest|tox"
    r"|git|gh|sudo|rm|curl|wget|make|docker|docker-compose|kubectl|helm|terraform|cargo|go|gradle|mvn|bundle|rails|rake"
    r"|mix|composer|php|dotnet|swift|xcodebuild|flutter|brew|apt|apt-get|prisma|grep|sed|cmake|bazel)( .*)?"
)
# A ban on one of these is on running it bare, and not under the runner that the project uses.
_RUN_IN_AN_ENVIRONMENT = re.compile(r"(python3?|pytest|ruff|mypy|black|alembic|rspec|rake|rails)( .*)?")
_RUN_AND_IMPORTED = ("jest", "mocha", "vitest", "eslint", "prettier", "webpack", "black", "flake8", "pylint", "isort")
_NOT_CODE = "**/*.{md,mdx,mdc,rst,adoc,txt,json,toml,yml,yaml,lock}"
# TypeScript words that are banned often, and that a text match would find in all the wrong places.
_SYNTAX = {
    "any": {"kind": "predefined_type", "regex": "^any$"},
    "enum": {"kind": "enum_declaration"},
    "var": {"kind": "variable_declaration"},
}
_BUILT_IN_FUNCTIONS = re.compile(
    r"print(ln|f)?|eval|exec|alert|fetch|panic|(get|set|has)attr|str(cpy|cat|tok)|sprintf|gets|malloc|atoi"
)
_OFTEN_REPLACED = ("axios", "lodash", "underscore", "moment", "jquery", "requests", "pandas", "enzyme", "lombok")
_LEFT_FROM_DEBUGGING = re.compile(r"[\w.]+(\(\)|!|\.only|\.skip)|console\.\w+")
_CSS_FUNCTIONS = ("rgb", "rgba", "hsl", "hsla", "oklch", "calc")
_USUAL_METHODS = ("unwrap", "expect", "forEach", "then")
_IMPORTS_FUNCTIONS = "**/*.{py,js,jsx,mjs,cjs,ts,tsx,mts,cts}"
_MEMBER_OF_A_TYPE = re.compile(
    r"(?:(?:String|Array|Date|Promise|RegExp|Number|Map|Set|List|Optional|Option|Result|Vec|str|list|dict|string|array)"
    r"(?:\.|::)|\w+(?:\.prototype\.|#))(?P<name>\w+)"
)
_STATIC_METHODS = re.compile(
    r"\w+(\.|::)(from\w*|of\w*|is[A-Z]\w*|parse\w*|new|now|today|UTC|all\w*|race|any|resolve|reject|valueOf|raw)"
    r"|String\.format|string\.[A-Z]\w+"
)
_UNMISTAKABLE_METHODS = (*_USUAL_METHODS, "substr", "substring", "trimLeft", "trimRight", "getYear", "hasOwnProperty")
_GLOBAL_OBJECTS = (
    *("localStorage", "sessionStorage", "indexedDB", "document.cookie", "window.location"),
    *("window.localStorage", "window.sessionStorage", "process.env", "import.meta.env", "os.environ"),
)
_NAMESPACE_OF_TASKS = re.compile(r"(\S+ )*(\S*/)?(rails|rake|artisan) \w+")  # `rails credentials:edit` is in one.
_MADE_UP = re.compile(r"(?i)(^|[_.-])(foo|bar|baz|example|my|some\w*|x+|name|file|v\d|new|old|fixed|final)[_.-]")
_NOT_A_MODULE = re.compile(
    r"(?i)(camel|snake|pascal|kebab).?case|.{1,2}|var|let|const|type|interface|class|function|null|undefined|none|nil"
    r"|true|false|this|self|new|for|while|else|switch|try|catch|throw|async|await|default|export|import|require|static"
    r"|int|float|double|string|str|bool|list|dict|object|unknown|main|master|test|assert|unsafe|goto|global|return"
    r"|latest|stable|nightly|beta|head|develop|production|staging"
)
# Go has packages of these names too, and its members start with a capital.
_GO_MEMBER = re.compile(r"(os|io|time|http|json|math|sync|string)\.[A-Z].*")
_COMMENT_DIRECTIVE = re.compile(r"@ts-|#|//|eslint-|biome-|noqa|nolint|type: ")


class Writer:
    """Writes the rules for one ban."""

    def __init__(self, tree: Tree, passage: Passage, ban: Ban) -> None:
        self._tree, self._passage, self._ban = tree, passage, ban
        self._others = [term for term in passage.terms.values() if term not in ban.names]

    @property
    def title(self) -> str:
        """It names only what gets a rule, so that nothing else is taken for enforced."""
        names = ", ".join(f"`{name}`" for name in self._ban.names if any(self._unworded([name])))
        opening = {"ask": "Ask before you", "note": "Try not to"}.get(self._ban.severity, "Do not")
        return f"{opening} {self._ban.verb} {names}"

    def rules(self) -> Iterator[Written]:
        shared = {"severity": self._ban.severity, "instead": self._instead()}
        for kind, fields in self._unworded(self._ban.names):
            yield kind, fields | shared

    def _unworded(self, names: Sequence[str]) -> Iterator[Written]:
        if self._ban.verb in ("edit", "create"):
            yield from self._for_paths(names)
            return
        scope = places.scope_of(self._tree, self._passage, self._ban)
        for name in names:
            if self._ban.verb == "commit" and not _LEFT_FROM_DEBUGGING.fullmatch(name):
                continue  # It is most often a file, or a secret.
            is_command = self._is_command(name)
            if is_command or (name in _RUN_AND_IMPORTED and self._ban.verb == "use"):
                yield from self._for_command(name)
            written = None if is_command else self._for_code(name)
            if written and scope is not None:
                for kind, fields in self._under_any_import(written):
                    left_out = [_NOT_CODE] if kind == "FORBID_PATTERN" else fields.get("exclude_paths", [])
                    yield kind, fields | scope | {"exclude_paths": scope["exclude_paths"] + left_out}

    def _under_any_import(self, written: Written) -> Iterator[Written]:
        """FORBID_CALL takes an imported `json` for `some_package.json`, so a lone name is matched as it is spelt."""
        kind, fields = written
        name = fields["value"]
        if kind != "FORBID_CALL" or not name.isidentifier() or _BUILT_IN_FUNCTIONS.fullmatch(name):
            yield written
            return
        sources = list(filter(languages.is_source, self._tree.paths()))
        importing = [path for path in sources if globs.matches(_IMPORTS_FUNCTIONS, path)]
        if importing or not sources:
            yield "FORBID_CODE", {"value": f"{name}($$$)", "language": ["python", "javascript", "typescript"]}
        if len(importing) < len(sources) or not sources:
            yield kind, fields | {"exclude_paths": [_IMPORTS_FUNCTIONS]}

    def _instead(self) -> str:
        """The passage's own words, if they offer something else."""
        text = plain(self._passage.in_context)
        offers = re.search(r"(?i)(?<!not )(?<!never )(?<!n't )\b(use|prefer|instead|run|rebuild|regenerate)\b", text)
        return textwrap.shorten(text, limits.WHY_CHARS, placeholder=" ...") if offers and self._others else ""

    def _for_paths(self, names: Sequence[str]) -> Iterator[Written]:
        ban = self._ban
        if ban.inside or ban.outside:
            return
        if ban.verb == "create":
            file_names = [name for name in names if FILE_NAME.fullmatch(name) and "/" not in name]
            file_names = [name for name in file_names if not _MADE_UP.search(name)]
            yield from (("FORBID_PATH", {"value": f"**/{name}"}) for name in file_names)
            return
        found = [glob for name in names for glob in self._existing(name)]
        # "Only edit a_en.txt. Never edit a_<lang>.txt."
        editable = re.findall(rf"(?i)\b(?:only edit|edit only) ({TERM})", self._passage.text)
        spared = [glob for token in editable for glob in self._existing(self._passage.terms[token])]
        spared = [path for path in spared if path not in found and globs.first_match(tuple(found), path)]
        if ban.is_about_old_files:
            yield from (("FREEZE_PATH", {"value": glob}) for glob in found)
        else:
            yield from (("FORBID_HAND_EDIT", {"value": glob, "exclude_paths": spared}) for glob in found)

    def _existing(self, name: str) -> list[str]:
        return places.existing(self._tree, self._passage, name)

    def _is_command(self, name: str) -> bool:
        ban = self._ban
        if ban.verb == "run" or ban.noun.startswith(("command", "script")) or name == "--no-verify":
            return True
        return ban.verb in ("use", "call") and _PROGRAMS.fullmatch(name) is not None

    def _for_command(self, name: str) -> Iterator[Written]:
        if self._ban.inside or self._ban.outside:
            return
        scope = places.own_folder(self._passage)
        if name == "--no-verify":
            yield from (("FORBID_COMMAND", {"value": f"git {verb} --no-verify"}) for verb in ("commit", "push"))
            return
        command = re.sub(r"( (<[^<>]*>|\[[^][]*\]|\.\.\.|\*))+$", "", name)
        if not re.fullmatch(r"[\w./][\w./:@=, -]*", command):
            return
        allowed = [way for way in (_way_to_run(other, command) for other in self._others) if way]
        if _RUN_IN_AN_ENVIRONMENT.fullmatch(command):
            allowed += self._passage.runners
        for value in [command, f"{command}:*"] if _NAMESPACE_OF_TASKS.fullmatch(command) else [command]:
            yield "FORBID_COMMAND", {"value": value, "unless": list(dict.fromkeys(allowed)), "include_paths": scope}

    def _for_code(self, name: str) -> Written | None:
        if module := self._module(name):
            below = [other for other in self._others if other.startswith((f"{module}.", f"{module}/"))]
            return "FORBID_DEPENDENCY", {"value": module, "except": below}
        if self._ban.is_for_one_purpose:
            return None  # "Use X, not Y, for retries" leaves the function Y free for other jobs.
        if name in _SYNTAX:
            return self._for_syntax(name)
        if self._is_part_of_a_command(name):
            return None
        if name == "console.*":
            return self._pattern("console.", r"\w+\(")
        if element := re.fullmatch(r"<(\w+) ?/?>", name):
            return self._pattern(f"<{element[1]}")
        callee = re.sub(r"\((\.\.\.|\u2026)?\)$", "", name)
        is_known_function = _BUILT_IN_FUNCTIONS.fullmatch(name) or name.startswith("console.")
        is_call = callee != name or self._ban.verb == "call" or is_known_function
        if callee in _CSS_FUNCTIONS:  # They stand in strings and style sheets, where they are no calls.
            return self._pattern(callee, r"\(")
        if callee in _USUAL_METHODS:
            return self._pattern(f".{callee}", r"\(")
        if (member := _MEMBER_OF_A_TYPE.fullmatch(callee)) and not _STATIC_METHODS.fullmatch(callee):
            # It is called on a value, whose type is not known. Only a name that no other type has will do.
            return self._pattern(f".{member['name']}", r"\(") if member["name"] in _UNMISTAKABLE_METHODS else None
        if callee in _GLOBAL_OBJECTS:
            return self._pattern(callee)
        if callee == name and name.isidentifier() and re.search(r"(?i)\bhelpers?\b", self._passage.text):
            # A helper is called with no brackets too, and a column or a key may have its name.
            return "FORBID_PATTERN", {
                "value": rf"""(^|[^\w.:"'-]){name}(\(| +(["':@]\w|\w+[.,]\S))""",
                "ignore_comments": True,
            }
        if _BUILT_IN_FUNCTIONS.fullmatch(name) and len(re.findall(rf"\b{name}\b", self._passage.in_context)) > 1:
            return None  # It recommends a namesake, as in "no global fetch, use undici's fetch".
        if is_call and re.fullmatch(r"\.?\w+((\.|::)\w+)*", callee):
            if not callee.startswith(".") and self._tree.derive(_has_readable_code):
                return "FORBID_CALL", {"value": callee}
            return self._pattern(callee, r"\(")
        return self._pattern(name) if _is_distinctive(name) else None

    def _is_part_of_a_command(self, name: str) -> bool:
        """As `@latest` is, in "Forbidden: `@latest` syntax"."""
        if re.fullmatch(r"[@:](latest|next|main|master|stable)", name):
            return True
        is_among_commands = any(" " in other and _PROGRAMS.fullmatch(other) for other in self._others)
        return self._ban.noun.startswith(("flag", "tag")) and is_among_commands

    def _for_syntax(self, word: str) -> Written | None:
        sources = list(filter(languages.is_source, self._tree.paths()))
        if sources and not any(path.endswith((".ts", ".tsx")) for path in sources):
            return None
        return "FORBID_CODE", {"language": "typescript", "value": _SYNTAX[word]}

    def _module(self, name: str) -> str | None:
        statement = re.fullmatch(r"""import (?:\.\.\. from )?['"]?([\w@./-]+)['"]?;?""", name)
        if statement:
            return statement[1]
        if not re.fullmatch(r"@?[\w-]+([./][\w-]+)*(/\*?)?", name) or _NOT_A_MODULE.fullmatch(name):
            return None
        if re.fullmatch(r"@[\w-]+/\*", name):
            return name
        ban = self._ban
        if ban.verb == "import" or ban.noun.startswith(("librar", "package", "module", "crate", "import")):
            is_a_member = not ban.noun.startswith(("librar", "package")) and re.fullmatch(
                r"[A-Z]\w+|[a-z]+[A-Z]\w*", name
            )
            return None if is_a_member else name.rstrip("/")
        if ban.verb != "use" or FILE_NAME.fullmatch(name) or name in _SYNTAX or _BUILT_IN_FUNCTIONS.fullmatch(name):
            return None
        first, dot, _ = name.partition(".")
        if dot and first in sys.stdlib_module_names and not _GO_MEMBER.fullmatch(name):
            return name
        is_package = re.fullmatch(r"[a-z][a-z0-9]+(/[a-z-]+)?|@[\w.-]+/[\w/-]+|(org|com|javax?|github)\..*", name)
        is_in_doubt = ban.is_a_contrast and name.isalnum() and not self._is_about_packages(name)
        if name.isalnum() and name not in _OFTEN_REPLACED and grammar.ABOUT_VERSIONS.search(self._passage.text):
            is_in_doubt = True
        return name if is_package and not ban.noun and not is_in_doubt else None

    def _is_about_packages(self, name: str) -> bool:
        """Whether a plain word is a package, as in "`dayjs`, not `moment`", and unlike "`left`, not `right`"."""
        if name in _OFTEN_REPLACED or name in sys.stdlib_module_names:
            return True
        declared = self._tree.derive(_declared_packages)
        return not declared or not declared.isdisjoint((name, *self._others))

    def _pattern(self, text: str, ending: str = "") -> Written | None:
        start = r"\b" if re.match(r"\w", text) else ""
        if ending and start and "." not in text:
            start = r"(^|[^\w.])"  # A method of that name is something else.
        has_longer_forms = text == "eslint-disable"  # Its ban covers eslint-disable-next-line too.
        if not ending and re.search(r"\w$", text) and not has_longer_forms:
            ending = r"($|[^\w-])" if "-" in text else r"\b"
        pattern = start + re.sub(r"([][\\.^$*+?(){}|])", r"\\\1", text) + ending
        if any(re.search(pattern, other) for other in self._others):
            return None  # It would forbid what the same passage recommends.
        # A name with dashes is most often a CSS class, in templates whose comments mneme may not know.
        is_in_comments_too = "-" in text or _COMMENT_DIRECTIVE.match(text)
        return "FORBID_PATTERN", {"value": pattern, "ignore_comments": not is_in_comments_too}


def is_a_command_line(text: str) -> bool:
    """Whether it is plainly a command that can be typed as it stands."""
    if not re.fullmatch(r"[\w./][\w./:@=, -]*", text) or "..." in text.replace("./...", ""):
        return False
    is_known = _PROGRAMS.fullmatch(text) or _RUN_IN_AN_ENVIRONMENT.fullmatch(text) or text in _RUN_AND_IMPORTED
    return bool(is_known or " " in text or re.match(r"(\.|bin|scripts?|tools)/", text))


def _way_to_run(recommended: str, banned: str) -> str | None:
    """The exception for a recommended command that holds the banned one, as `uv run pytest` holds `pytest`."""
    runner, found, _ = f" {recommended} ".partition(f" {banned} ")
    if found:
        return runner.strip() or recommended
    return recommended if re.fullmatch(rf"\S+ (run|exec)|{re.escape(banned)}[\d.]+", recommended) else None


def _declared_packages(tree: Tree) -> set[str]:
    manifests = [Source(path, tree.text(path) or "", tree) for path in tree.paths() if ecosystems.can_read(path)]
    return {package.name for manifest in manifests for package in ecosystems.declared_in(manifest).packages}


def _has_readable_code(tree: Tree) -> bool:
    """False for a project that is mostly in languages with no reader, where only a text match would work."""
    sources = list(filter(languages.is_source, tree.paths()))
    return len(list(filter(languages.has_reader, sources))) >= len(sources) / 2


def _is_distinctive(name: str) -> bool:
    """Whether a text is unlikely to turn up with another meaning."""
    if _NOT_A_MODULE.fullmatch(name) or FILE_NAME.fullmatch(name) or len(name) > limits.BANNED_TEXT_CHARS:
        return False
    is_identifier = re.fullmatch(r"[@!*]?[A-Za-z_]\w*((\.|::|-)\w+)*(!|\(\w+\))?", name)
    has_parts = re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]|\w[_.:-]+\w|[@!(]", name)
    is_directive = re.fullmatch(
        r"(#|//) ?[\w@: -]+|as any|export default|using namespace \w+|from \w+ import \w+", name
    )
    return bool((is_identifier and has_parts) or is_directive)
