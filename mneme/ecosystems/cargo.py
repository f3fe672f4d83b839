"""Rust's crates."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from mneme.ecosystems import documents, folders
from mneme.ecosystems.arguments import Arguments
from mneme.ecosystems.ecosystem import Ecosystem, Install, Package, Spelling
from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree

_MANIFEST = "Cargo.toml"
_TABLES = r"(workspace/|target/[^/]+/)?((dev|build)[-_])?dependencies"
_WORKSPACES_TABLE = "workspace/dependencies"
_OPTIONS = (
    "-F --features -p --package --rename --path --base --git --branch --tag --rev --registry --manifest-path "
    "--lockfile-path --target --color --config -C -Z"
)
# Crates whose libraries cannot be told from their names.
_LIBRARIES = {"md-5": "md5", "sha-1": "sha1", "rust-ini": "ini", "rust-crypto": "crypto", "xml-rs": "xml"}


def _key(name: str) -> str:
    return name.replace("_", "-").lower()


def _modules_of(name: str) -> list[str]:
    crate, separator, rest = name.partition("::")
    library = _LIBRARIES.get(_key(crate), crate.replace("-", "_"))
    return [library + separator + rest, library.lower() + separator + rest]


def _is_named(name: str, value: str) -> bool:
    return fnmatchcase(_key(name), _key(value)) or value in _modules_of(name)


SPELLING = Spelling(_key, _is_named)


def _from_workspace(name: str, source: Source) -> dict[str, str]:
    """The fields of the workspace's entry that a member inherits with `workspace = true`."""
    for folder in folders.upwards(posixpath.dirname(source.path)):
        path = posixpath.join(folder, _MANIFEST)
        for key, fields in source.project.derive(_workspace_entries, path):
            if key.text == name:
                return fields
    return {}


def _workspace_entries(tree: Tree, path: str) -> list[documents.Member]:
    manifest = Source(path, tree.text(path) or "")
    return documents.members(documents.toml_entries(manifest), _WORKSPACES_TABLE)


def _cargo_toml(source: Source) -> Iterator[Package]:
    entries = documents.toml_entries(source)
    central = {member.key for member in documents.members(entries, _WORKSPACES_TABLE)}
    for key, own_fields in documents.members(entries, _TABLES):
        fields = _from_workspace(key.text, source) if "workspace" in own_fields else own_fields
        name = fields.get("package", key.text)
        yield Package(SPELLING, name, key.start, key.end, is_local="path" in fields, is_central=key in central)
    documents.require_valid_toml(source)


def _own_name(source: Source) -> str:
    return documents.value_at(documents.toml_entries(source), "package/name")


def _members_named(package: Package, source: Source) -> list[str]:
    return folders.manifests_named(package.name, source.project, _MANIFEST, _own_name) if package.is_local else []


def _cargo(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments([word for word in command.words if not word.startswith("+")], _OPTIONS)
    specifiers = arguments.after("add")
    if specifiers is None:
        return
    folder = folders.working_folder(command, tree, arguments.value("-C"))
    if member := arguments.value("-p", "--package"):
        places = folders.workspaces_named(member, tree, _MANIFEST, _own_name)
    elif manifest := arguments.value("--manifest-path"):
        places = [posixpath.dirname(folders.joined(folder, manifest, tree))]
    else:
        places = [folders.nearest(folder, (_MANIFEST,), tree)]
    manifests = tuple(posixpath.join(place, _MANIFEST) for place in places)
    # With no name, the crate is taken to be called as its folder or repository is.
    origins = [posixpath.basename(origin.rstrip("/")) for origin in arguments.values("--path", "--git")]
    for specifier in specifiers or origins:
        if found := re.match(r"[\w-]+(?=@|\.git$|$)", specifier):
            yield Install(Package(SPELLING, found[0], is_local=arguments.has("--path")), manifests)


ECOSYSTEM = Ecosystem(
    manifests={r"cargo\.toml": _cargo_toml},
    installers={"cargo": _cargo},
    languages=("rust",),
    modules_of=_modules_of,
    members_named=_members_named,
)
