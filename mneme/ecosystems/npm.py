"""JavaScript's packages: npm, pnpm, Yarn, Bun and Deno."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import takewhile

from mneme.ecosystems import documents, folders
from mneme.ecosystems.arguments import Arguments
from mneme.ecosystems.ecosystem import Ecosystem, Install, Package, Spelling, is_at_or_below
from mneme.languages.source import Source
from mneme.model import UNKNOWN, Command
from mneme.workspace.tree import Tree

SPELLING = Spelling(str, lambda name, value: is_at_or_below(name, value, "/"))

_MANIFEST = "package.json"
_LOCAL_VERSIONS = ("workspace:", "file:", "link:", "portal:", "./", "../")

# The options that take a value.
_COMMON_OPTIONS = "--registry --tag --loglevel --cache --cpu --os --libc"
_NPM_OPTIONS = (
    f"{_COMMON_OPTIONS} -w --workspace -C --prefix --omit --include --only --install-strategy --save-prefix --before "
    "--location --userconfig --globalconfig --otp --scope --proxy --https-proxy --audit-level"
)
_PNPM_OPTIONS = (
    f"{_COMMON_OPTIONS} -F --filter --filter-prod -C --dir --prefix --store-dir --virtual-store-dir --modules-dir "
    "--lockfile-dir --global-dir --reporter --allow-build --save-catalog-name --network-concurrency "
    "--package-import-method"
)
_YARN_OPTIONS = (
    f"{_COMMON_OPTIONS} --cwd --cache-folder --modules-folder --global-folder --mutex --network-timeout "
    "--network-concurrency --mode --proxy --https-proxy"
)
_BUN_OPTIONS = f"{_COMMON_OPTIONS} --cwd -F --filter -c --config --cache-dir --backend --omit --linker"


def _without_version(specifier: str) -> str:
    """The package behind `name@1`, `@scope/name@1` and `alias@npm:name@1`."""
    name = re.sub(r"(?<=.)@.*", "", specifier)
    alias = re.search(r"(?:^|@)(?:(?:npm|jsr):|workspace:(?=.+@))((?:@[^/]+/)?[A-Za-z][^@]*)", specifier)
    return alias[1] if alias else name


def _members_named(package: Package, source: Source) -> list[str]:
    """One that is only for development is often shared settings, which no code imports."""
    is_for_development = re.search(rb'"devDependencies"\s*:\s*\{[^}]*\Z', source.data[: package.start])
    if is_for_development or not package.is_local:
        return []
    return folders.manifests_named(package.name, source.project, "package.json", _own_name)


def _own_name(source: Source) -> str:
    return documents.value_at(documents.json_entries(source), "name")


def _members(tree: Tree) -> dict[str, str]:
    return tree.derive(folders.workspaces, _MANIFEST, _own_name)


def _package_json(source: Source) -> Iterator[Package]:
    tables = r"dependencies|(dev|peer|optional)Dependencies"
    for key, fields in documents.members(documents.json_entries(source, tables), tables):
        version = fields.get("", "")
        name = _without_version(f"{key.text}@{version}")
        # npm and Yarn 1 have no protocol for a workspace's member.
        is_member = version == "*" and name in _members(source.project).values()
        yield Package(SPELLING, name, key.start, key.end, is_member or version.startswith(_LOCAL_VERSIONS))
    documents.require_valid_json(source)


def _deno_json(source: Source) -> Iterator[Package]:
    for key, fields in documents.members(documents.json_entries(source), "imports"):
        target = fields.get("", "")
        if target.startswith(("npm:", "jsr:")):
            yield Package(SPELLING, _without_version(target), key.start, key.end)


def _specified(specifier: str) -> Package | None:
    """A repository is taken to hold the package of its own name. A folder or an archive names none."""
    if specifier.startswith((".", "/", "~", *_LOCAL_VERSIONS)) or specifier.endswith((".tgz", ".tar.gz")):
        return None
    if repository := re.fullmatch(r"(?:git@|[^@]+[:/])(?:.*[:/])?([\w.-]+?)(?:\.git)?(?:#.*)?", specifier):
        is_registry = specifier.startswith(("npm:", "jsr:"))
        return Package(SPELLING, _without_version(specifier) if is_registry else repository[1])
    is_local = specifier[1:].partition("@")[2].startswith(_LOCAL_VERSIONS)
    return Package(SPELLING, _without_version(specifier), is_local=is_local) if specifier else None


def _installs(specifiers: Iterable[str], places: Iterable[str], tree: Tree) -> Iterator[Install]:
    manifests = tuple(posixpath.join(place, _MANIFEST) for place in places)
    for package in filter(None, map(_specified, specifiers)):
        is_member = package.name.startswith("@") and package.name in _members(tree).values()
        yield Install(package._replace(is_local=package.is_local or is_member), manifests)


def _nearest(folder: str, tree: Tree) -> str:
    return folders.nearest(folder, (_MANIFEST,), tree)


def _workspace_root(folder: str, tree: Tree) -> str:
    return folders.nearest(folder, ("pnpm-workspace.yaml",), tree)


def _by_name(pattern: str, tree: Tree) -> list[str]:
    """pnpm lets the scope be left out, where that leaves no doubt."""
    members = _members(tree)
    exact = [folder for folder, name in members.items() if fnmatchcase(name, pattern)]
    return exact or [folder for folder, name in members.items() if fnmatchcase(name.partition("/")[2], pattern)]


def _by_path(pattern: str, folder: str, tree: Tree) -> list[str]:
    path = folders.joined(folder, pattern, tree)
    exact = [member for member in _members(tree) if fnmatchcase(member, path)]
    return exact or [member for member in _members(tree) if member.startswith(f"{path}/")]


def _selected(selectors: list[str], folder: str, tree: Tree) -> list[str]:
    """The members that names, paths and `!` exclusions pick. Their dependents and dependencies are not followed."""

    def picked(selector: str) -> list[str]:
        plain = re.sub(r"^!?(\.\.\.\^?)?|\^?\.\.\.$", "", selector)
        return _by_name(plain, tree) or _by_path(plain.strip("{}"), folder, tree)

    wanted = [selector for selector in selectors if not selector.startswith("!")]
    chosen = [member for selector in wanted for member in picked(selector)] if wanted else filter(None, _members(tree))
    excluded = {member for selector in selectors if selector.startswith("!") for member in picked(selector)}
    return [member for member in chosen if member not in excluded] or [UNKNOWN]


def members_chosen_by(command: Command, tree: Tree) -> list[str]:
    """The folders of the members of a workspace to which a command, or the package manager that starts it, is kept."""
    for words in (command.words, *reversed(command.started_by)):
        own = list(takewhile(lambda word: word != "--", words))
        match own:
            case ["npm" | "npx", *_]:
                selectors = Arguments(own, _NPM_OPTIONS).values("-w", "--workspace")
            case ["pnpm" | "bun" | "turbo", *_]:
                selectors = Arguments(own, _PNPM_OPTIONS).values("-F", "--filter", "--filter-prod")
            case ["yarn", "workspace", name, *_]:
                selectors = [name]
            case _:
                selectors = []
        if selectors:
            return _selected(selectors, command.cwd or "", tree)
    return []


def _npm(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(["--workspaces" if word == "-ws" else word for word in command.words], _NPM_OPTIONS)
    specifiers = arguments.after("install", "i", "in", "add", "isntall", "install-test", "it")
    if not specifiers:
        return
    prefix = arguments.value("-C", "--prefix")
    folder = folders.working_folder(command, tree, prefix)
    if arguments.has("-w", "--workspace", "--workspaces"):
        places = _selected(arguments.values("-w", "--workspace"), folder, tree)
    else:
        places = [folder if prefix else _nearest(folder, tree)]
    yield from _installs(specifiers, places, tree)


def _pnpm(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _PNPM_OPTIONS)
    specifiers = arguments.after("add", "install", "i")
    if not specifiers:
        return
    folder = folders.working_folder(command, tree, arguments.value("-C", "--dir", "--prefix"))
    selectors = arguments.values("-F", "--filter", "--filter-prod")
    if selectors or arguments.has("-r", "--recursive"):
        places = _selected(selectors, folder, tree)
    elif arguments.has("-w", "--workspace-root"):
        places = [_workspace_root(folder, tree)]
    else:
        places = [_nearest(folder, tree)]
    yield from _installs(specifiers, places, tree)


def _yarn(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _YARN_OPTIONS)
    folder = folders.working_folder(command, tree, arguments.value("--cwd"))
    in_workspace = arguments.after("workspace") or []
    if in_workspace[1:2] == ["add"]:
        yield from _installs(in_workspace[2:], _selected(in_workspace[:1], folder, tree), tree)
    elif specifiers := arguments.after("add", "global add"):
        yield from _installs(specifiers, [_nearest(folder, tree)], tree)


def _bun(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _BUN_OPTIONS)
    if specifiers := arguments.after("add", "a", "install", "i"):
        folder = folders.working_folder(command, tree, arguments.value("--cwd"))
        selectors = arguments.values("-F", "--filter")
        places = _selected(selectors, folder, tree) if selectors else [_nearest(folder, tree)]
        yield from _installs(specifiers, places, tree)


def _deno(command: Command, tree: Tree) -> Iterator[Install]:
    operands = Arguments(command.words, "-c --config").after("add", "install", "i") or ()
    if specifiers := [operand for operand in operands if operand.startswith(("npm:", "jsr:"))]:
        names = (_MANIFEST, "deno.json", "deno.jsonc")
        folder = folders.nearest(folders.working_folder(command, tree), names, tree)
        for specifier in specifiers:
            yield Install(Package(SPELLING, _without_version(specifier)), folders.paths_in(folder, names))


ECOSYSTEM = Ecosystem(
    manifests={r"package\.json": _package_json, r"deno\.jsonc?": _deno_json},
    installers={"npm": _npm, "pnpm": _pnpm, "yarn": _yarn, "bun": _bun, "deno": _deno},
    members_named=_members_named,
)
