"""A project's own npm packages: its workspaces, and the `exports` and `imports` of each."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from mneme.languages import folders, jsonc
from mneme.languages.folders import join, string_at, table_at, texts_at
from mneme.workspace.tree import Tree, is_outside

_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_CONDITIONS = ("source", "types", "import", "module", "node", "default")
_BY_PATH = ("file:", "link:", "portal:", "workspace:.")


class Package(NamedTuple):
    folder: str
    manifest: dict[str, Any]

    @property
    def name(self) -> str:
        return string_at(self.manifest, "name")

    def aliased_names(self) -> list[str]:
        """What its `imports` lead to, and the dependencies that it has under another name."""
        versions = [str(version) for section in _SECTIONS for version in table_at(self.manifest, section).values()]
        targets = [*versions, *_targets(list(table_at(self.manifest, "imports").values()), ())]
        return [target.rpartition(":")[2] for target in targets]

    def wanted_version(self, name: str) -> str | None:
        """What it asks for under this name, if it depends on it."""
        for section in _SECTIONS:
            if name in table_at(self.manifest, section):
                return string_at(self.manifest, section, name)
        return None


def split(specifier: str) -> tuple[str, str]:
    """A package's name, and the path inside it."""
    segments = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(segments[:length]), "/".join(segments[length:])


def without_version(name: str) -> str:
    return name[:1] + name[1:].partition("@")[0]


def package_in(tree: Tree, folder: str) -> Package | None:
    for name in ("package.json", "deno.json", "deno.jsonc"):
        if not is_outside(folder) and tree.is_file(join(folder, name)):
            return Package(folder, jsonc.read(tree, join(folder, name)) or {})
    return None


def enclosing(tree: Tree, folder: str) -> list[Package]:
    """The packages that hold a folder, the closest first."""
    found = (tree.derive(package_in, above) for above in folders.upward(folder))
    return [package for package in found if package]


def declaration(tree: Tree, folder: str, name: str) -> tuple[Package, str] | None:
    """The closest package that depends on this name, and the version that it asks for."""
    for package in tree.derive(enclosing, folder):
        version = package.wanted_version(name)
        if version is not None:
            return package, version
    return None


def real_name(tree: Tree, folder: str, name: str) -> str:
    """The package behind a name that a manifest gives it, as in `"old": "npm:lodash@3"`."""
    _, version = declaration(tree, folder, name) or (None, "")
    protocol, _, rest = version.partition(":")
    is_alias = protocol in ("npm", "workspace") and (rest[:1] == "@" or rest[:1].isalpha())
    return without_version(rest) if is_alias else name


def local_package(tree: Tree, folder: str, name: str) -> Package | None:
    """The package of this project that a file in the folder gets under this name."""
    dependent, version = declaration(tree, folder, name) or (None, "")
    if dependent and version.startswith(_BY_PATH):
        return tree.derive(package_in, join(dependent.folder, version.partition(":")[2]))
    if version.startswith("npm:"):
        return None
    name = real_name(tree, folder, name)
    for above in folders.upward(folder):
        if member := tree.derive(workspace_in, above).get(name):
            return member
    # A package can import itself by name, if it has `exports`.
    own = [package for package in tree.derive(enclosing, folder) if "exports" in package.manifest]
    return next((package for package in own if package.name == name and not dependent), None)


def workspace_in(tree: Tree, folder: str) -> dict[str, Package]:
    """The members, by name, of the workspace whose root is this folder."""
    root = tree.derive(package_in, folder)
    manifest = root.manifest if root else {}
    patterns = [
        *texts_at(manifest, "workspaces"),
        *texts_at(manifest, "workspaces", "packages"),
        *texts_at(manifest, "workspace"),
        *texts_at(jsonc.read(tree, join(folder, "lerna.json")), "packages"),
        *_pnpm_patterns(folders.text_at(tree, join(folder, "pnpm-workspace.yaml"))),
    ]
    places = folders.members(tree, folder, patterns)
    tree.prefetch([join(place, "package.json") for place in places])
    members = (tree.derive(package_in, place) for place in places)
    return {member.name: member for member in members if member and member.name}


@lru_cache(maxsize=64)
def _pnpm_patterns(text: str) -> list[str]:
    if not text:
        return []
    import yaml

    try:
        return texts_at(yaml.safe_load(text), "packages")
    except (yaml.YAMLError, RecursionError):
        return []


def exported(package: Package, subpath: str, conditions: tuple[str, ...]) -> list[str]:
    """The places that `exports` gives for a path inside the package, the likeliest first."""
    exports = package.manifest.get("exports")
    has_subpaths = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    mapping = table_at(exports) if has_subpaths else {".": exports}
    targets = mapped(mapping, f"./{subpath}" if subpath else ".", conditions)
    return [join(package.folder, target) for target in targets]


def mapped(mapping: dict[str, Any], specifier: str, conditions: tuple[str, ...]) -> list[str]:
    """What an `exports` or `imports` mapping gives for a specifier, the likeliest first."""
    best = best_pattern(mapping, specifier)
    if best is None:
        return []
    pattern, filling = best
    targets = _targets(mapping[pattern], (*conditions, *_CONDITIONS))
    if pattern.endswith("/"):
        return [target + filling for target in targets]
    return [target.replace("*", filling) for target in targets]


def best_pattern(patterns: Iterable[str], specifier: str) -> tuple[str, str] | None:
    """The exact pattern or else the one with the longest start, and the text that its `*` stands for."""
    fitting = []
    for pattern in patterns:
        if pattern == specifier:
            return pattern, ""
        start, star, end = pattern.partition("*")
        is_open = bool(star) or pattern.endswith("/")
        if is_open and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            filling = specifier[len(start) :].removesuffix(end)
            fitting.append((len(start), len(pattern), pattern, filling))
    return max(fitting)[2:] if fitting else None


def _targets(entry: Any, conditions: tuple[str, ...]) -> Iterator[str]:
    """Those under the conditions that hold come first. The rest still lead into the same package."""
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, list):
        for item in entry:
            yield from _targets(item, conditions)
    elif isinstance(entry, dict):
        for condition in sorted(entry, key=lambda condition: condition not in conditions):
            yield from _targets(entry[condition], conditions)
