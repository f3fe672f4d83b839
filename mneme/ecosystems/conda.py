"""Conda's packages: conda, mamba and pixi. They are spelt as Python's are."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.ecosystems import folders
from mneme.ecosystems.arguments import Arguments
from mneme.ecosystems.documents import Word
from mneme.ecosystems.ecosystem import Ecosystem, Install, Package
from mneme.ecosystems.pypi import packages_in_tables
from mneme.ecosystems.pypi.names import SPELLING, required_by
from mneme.errors import CannotTell
from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree

if TYPE_CHECKING:
    import yaml

_MANIFESTS = ("environment.yml", "environment.yaml", "pixi.toml", "pyproject.toml")
_OPTIONS = (
    "-n --name -p --prefix -c --channel -f --file --revision --solver --repodata-fn --clone --platform -r "
    "--root-prefix --feature --manifest-path"
)


def _specified(specification: Word) -> Iterator[Package]:
    """The package in `conda-forge::numpy>=2`. Python and pip are the environment itself."""
    found = re.match(r"\s*(?:\S+::)?(\w[\w.-]*)\s*(?:[\s=<>!~\[]|$)", specification.text)
    if found and found[1] not in ("python", "pip"):
        yield Package(SPELLING, found[1], specification.start, specification.end)


def _list_at(key: str, mapping: "yaml.Node | None") -> list["yaml.Node"]:
    import yaml

    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else ()
    lists = [value for name, value in pairs if name.value == key and isinstance(value, yaml.SequenceNode)]
    return [item for found in lists for item in found.value]


def _environment(source: Source) -> Iterator[Package]:
    if not re.search(rb"(?m)^[\"']?dependencies[\"']?\s*:", source.data):
        return
    import yaml

    text = source.text(0, len(source.data))

    def word(node: yaml.Node) -> Word:
        start = len(text[: node.start_mark.index].encode())
        value = node.value if isinstance(node.value, str) else ""
        return Word(value, start, start + len(text[node.start_mark.index : node.end_mark.index].encode()))

    try:
        document = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise CannotTell("it is not valid YAML") from error
    for item in _list_at("dependencies", document):
        yield from _specified(word(item))
        for requirement in _list_at("pip", item):
            yield from required_by(word(requirement))


def _pixi(source: Source) -> Iterator[Package]:
    return packages_in_tables(source, r"(feature/[^/]+/)?(target/[^/]+/)?((pypi|host|build)-)?dependencies")


def _install(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _OPTIONS)
    for specification in arguments.after("install", "create", "add") or ():
        folder = folders.nearest(folders.working_folder(command, tree), _MANIFESTS, tree)
        for package in _specified(Word(specification, 0, 0)):
            yield Install(package, folders.paths_in(folder, _MANIFESTS))


ECOSYSTEM = Ecosystem(
    manifests={
        r"(?:[^/]*[-_.])?(?:environment|env|conda)(?:[-_.][^/]*)?\.ya?ml|(?:envs|conda)/[^/]+\.ya?ml": _environment,
        r"pixi\.toml": _pixi,
    },
    installers=dict.fromkeys(("conda", "mamba", "micromamba", "pixi"), _install),
)
