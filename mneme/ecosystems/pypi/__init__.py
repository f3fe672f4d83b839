"""Python's packages: pip, uv, Poetry, PDM, Pipenv and Rye."""

import re
from collections.abc import Iterable, Iterator

from mneme.ecosystems import documents, folders
from mneme.ecosystems.arguments import Arguments
from mneme.ecosystems.documents import Word
from mneme.ecosystems.ecosystem import Ecosystem, Install, Package
from mneme.ecosystems.pypi import requirements, setuptools
from mneme.ecosystems.pypi.names import SPELLING, modules_of, required_by
from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree

_MANIFESTS = ("pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile")

_REQUIREMENT_LISTS = (
    r"project/dependencies|project/optional-dependencies/[^/]+|dependency-groups/[^/]+|build-system/requires"
    r"|tool/(uv|rye)/dev-dependencies|tool/pdm/dev-dependencies/[^/]+|tool/hatch/envs/[^/]+/(extra-)?dependencies"
    r"|tool/flit/metadata/requires(-extra/[^/]+)?"
)
_PACKAGE_TABLES = (
    r"tool/poetry/(dev-|group/[^/]+/)?dependencies|tool/pixi/(feature/[^/]+/)?(target/[^/]+/)?(pypi-)?dependencies"
)

# The options that take a value.
_INDEX_OPTIONS = "-i --index-url --extra-index-url -f --find-links --trusted-host --keyring-provider --cache-dir"
_PIP_OPTIONS = (
    f"{_INDEX_OPTIONS} -r --requirement -c --constraint --build-constraint -e --editable -t --target --prefix --root "
    "--src --no-binary --only-binary --platform --python --python-version --implementation --abi --upgrade-strategy "
    "-C --config-settings --global-option --progress-bar --root-user-action --report --group --log --log-file --proxy "
    "--retries --resume-retries --timeout --default-timeout --exists-action --cert --client-cert --use-feature "
    "--use-deprecated"
)
_UV_OPTIONS = (
    f"{_INDEX_OPTIONS} -r --requirement --requirements -c --constraint --constraints --override --overrides -b "
    "--build-constraints --index --default-index --index-strategy -p --python --python-version --python-platform "
    "--python-preference --group --optional --extra -m --marker --package --project --directory --script --branch "
    "--tag --rev --bounds -P --upgrade-package --reinstall-package --refresh-package --no-build-package "
    "--no-binary-package --no-install-package --no-build-isolation-package --no-binary --only-binary --resolution "
    "--prerelease --fork-strategy --exclude-newer --exclude-newer-package --link-mode -C --config-setting "
    "--config-settings -t --target --prefix --torch-backend --color --config-file --allow-insecure-host"
)
_POETRY_OPTIONS = "-G --group -E --extras --optional --python --platform --markers --source -C --directory -P --project"
_PDM_OPTIONS = "-G --group -p --project -L --lockfile -e --editable -k --skip --venv --override -C -c --config"
_PIPENV_OPTIONS = "-r --requirements -e --editable -i --index --python --pypi-mirror --categories --extra-pip-args"
_RYE_OPTIONS = "--optional --features --git --url --path --tag --rev --branch --pin --pyproject"


def _pyproject(source: Source) -> Iterator[Package]:
    entries = documents.toml_entries(source)
    sources = documents.members(entries, "tool/uv/sources")
    own_names = [member.key.text for member in sources if member.fields.keys() & {"workspace", "path"}]
    local = {SPELLING.key(name) for name in (*own_names, documents.value_at(entries, "project/name"))}
    for entry in entries:
        if re.fullmatch(_REQUIREMENT_LISTS, entry.path):
            for package in required_by(entry.value):
                yield package._replace(is_local=package.is_local or package.key in local)
    yield from packages_in_tables(source, _PACKAGE_TABLES)


def packages_in_tables(source: Source, tables: str) -> Iterator[Package]:
    """The keys of some TOML tables, less the one that asks for a version of Python."""
    for key, fields in documents.members(source.derive(documents.toml_entries), tables):
        if key.text != "python":
            yield Package(SPELLING, *key, is_local="path" in fields)
    documents.require_valid_toml(source)


def _pipfile(source: Source) -> Iterator[Package]:
    # Any table but these is a category of packages.
    return packages_in_tables(source, r"(?!(source|requires|scripts|pipenv)$)[^/]+")


def _own_name(source: Source) -> str:
    return SPELLING.key(documents.value_at(documents.toml_entries(source), "project/name"))


def _members_named(package: Package, source: Source) -> list[str]:
    return folders.manifests_named(package.key, source.project, "pyproject.toml", _own_name) if package.is_local else []


def _installs(specifiers: Iterable[str] | None, manifests: tuple[str, ...]) -> Iterator[Install]:
    for specifier in specifiers or ():
        for package in required_by(Word(specifier, 0, 0)):
            yield Install(package, manifests)


def _manifests(command: Command, tree: Tree, changed_to: str = "") -> tuple[str, ...]:
    folder = folders.working_folder(command, tree, changed_to)
    return folders.paths_in(folders.nearest(folder, _MANIFESTS, tree), _MANIFESTS)


def _specifiers(arguments: Arguments, *subcommands: str) -> list[str]:
    """What follows a subcommand. An editable install counts if it is not of a local folder."""
    operands = arguments.after(*subcommands)
    if operands is None:
        return []
    return operands + [value for value in arguments.values("-e", "--editable") if "://" in value]


def _pip(command: Command, tree: Tree) -> Iterator[Install]:
    if specifiers := _specifiers(Arguments(command.words, _PIP_OPTIONS), "install"):
        yield from _installs(specifiers, _manifests(command, tree))


def _python(command: Command, tree: Tree) -> Iterator[Install]:
    """`python -m pip`, however the option is joined to its neighbours."""
    words = iter(command.words[1:])
    for word in words:
        if word in ("-W", "-X"):
            next(words, "")
        elif found := re.fullmatch(r"-[A-Za-z]*?m(.*)", word):
            module = found[1] or next(words, "")
            if module in ECOSYSTEM.installers:
                yield from ECOSYSTEM.installers[module](command._replace(words=(module, *words)), tree)
            return
        elif word == "-c" or not word.startswith("-"):
            return


def _uv(command: Command, tree: Tree) -> Iterator[Install]:
    # For `uv add`, --editable is a switch.
    editable = "" if "add" in command.words else "-e --editable"
    arguments = Arguments(command.words, f"{_UV_OPTIONS} {editable}")
    specifiers = _specifiers(arguments, "add", "pip install")
    if not specifiers:
        return
    folder = folders.working_folder(command, tree, arguments.value("--directory"))
    if script := arguments.value("--script"):
        manifests: tuple[str, ...] = (folders.joined(folder, script, tree),)
    elif member := arguments.value("--package"):
        places = folders.workspaces_named(SPELLING.key(member), tree, "pyproject.toml", _own_name)
        manifests = tuple(path for place in places for path in folders.paths_in(place, _MANIFESTS))
    else:
        manifests = _manifests(command._replace(cwd=folder), tree, arguments.value("--project"))
    yield from _installs(specifiers, manifests)


def _poetry(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _POETRY_OPTIONS)
    specifiers = _specifiers(arguments, "add")
    if not specifiers and arguments.after("add") == []:
        specifiers = arguments.values("--optional")  # Before Poetry 2 that option took no value.
    if specifiers:
        folder = arguments.value("-C", "--directory", "-P", "--project")
        yield from _installs(specifiers, _manifests(command, tree, folder))


def _pdm(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _PDM_OPTIONS)
    if specifiers := _specifiers(arguments, "add"):
        yield from _installs(specifiers, _manifests(command, tree, arguments.value("-p", "--project")))


def _pipenv(command: Command, tree: Tree) -> Iterator[Install]:
    if specifiers := _specifiers(Arguments(command.words, _PIPENV_OPTIONS), "install"):
        yield from _installs(specifiers, _manifests(command, tree))


def _rye(command: Command, tree: Tree) -> Iterator[Install]:
    if specifiers := _specifiers(Arguments(command.words, _RYE_OPTIONS), "add"):
        yield from _installs(specifiers, _manifests(command, tree))


ECOSYSTEM = Ecosystem(
    manifests={
        r"pyproject\.toml": _pyproject,
        r"setup\.py": setuptools.read_script,
        r"setup\.cfg": setuptools.read_cfg,
        r"pipfile": _pipfile,
        requirements.BY_NAME: requirements.read,
        requirements.IF_INCLUDED: requirements.read_if_included,
    },
    installers={
        "pip": _pip,
        "python": _python,
        "py": _python,
        "uv": _uv,
        "poetry": _poetry,
        "pdm": _pdm,
        "pipenv": _pipenv,
        "rye": _rye,
    },
    languages=("python",),
    modules_of=modules_of,
    members_named=_members_named,
    doubtful={requirements.IF_INCLUDED: requirements.is_included},
)
