""".NET's packages and project references."""

import posixpath
import re
from collections.abc import Iterator

from mneme.ecosystems import documents, folders
from mneme.ecosystems.arguments import Arguments
from mneme.ecosystems.ecosystem import Ecosystem, Install, Package, Spelling, is_at_or_below
from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree

_PROJECT_FILES = (".csproj", ".fsproj", ".vbproj")
_OPTIONS = "-v --version -f --framework -s --source --package-directory --project --file"
# Packages whose namespaces cannot be told from their names.
_NAMESPACES = {
    "awssdk.s3": "Amazon.S3",
    "awssdk.sqs": "Amazon.SQS",
    "awssdk.dynamodbv2": "Amazon.DynamoDBv2",
    "entityframework": "System.Data.Entity",
    "epplus": "OfficeOpenXml",
    "nunit": "NUnit.Framework",
    "xunit": "Xunit",
}


def _modules_of(name: str) -> list[str]:
    return _NAMESPACES.get(name.lower(), "").split()


def _is_named(name: str, value: str) -> bool:
    return any(is_at_or_below(spelt.lower(), value.lower(), ".") for spelt in (name, *_modules_of(name)))


SPELLING = Spelling(str.lower, _is_named)


def _project_name(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path.replace("\\", "/")))[0]


def _project(source: Source) -> Iterator[Package]:
    """`PackageVersion` and `Update` only pin a version, so they are passed over."""
    for element in documents.xml_elements(source):
        included = element.attributes.get("include", "").split(";")
        if element.name in ("packagereference", "globalpackagereference"):
            names = included
        elif element.name == "projectreference":
            names = [_project_name(path) for path in included]
        elif element.name == "package":
            names = [element.attributes.get("id", "")]
        else:
            continue
        for name in filter(None, map(str.strip, names)):
            start = max(element.start, source.data.find(name.encode(), element.start))
            yield Package(SPELLING, name, start, start + len(name.encode()), element.name == "projectreference")


def _project_files(path: str, tree: Tree) -> tuple[str, ...]:
    """The project that a path names: the file itself, or the one in that folder."""
    if path.lower().endswith(_PROJECT_FILES):
        return (path,)
    names = [name for name in tree.children(path) or () if name.lower().endswith(_PROJECT_FILES)]
    return folders.paths_in(path, names or ["project.csproj"])


def _dotnet(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _OPTIONS)
    match arguments.operands:
        case ["add", "package" | "reference" as noun, *names] | ["package" | "reference" as noun, "add", *names]:
            project = arguments.value("--project")
        case ["add", project, "package" | "reference" as noun, *names]:
            pass
        case _:
            return
    manifests = _project_files(folders.working_folder(command, tree, project.replace("\\", "/")), tree)
    for name in names:
        if noun == "reference":
            yield Install(Package(SPELLING, _project_name(name), is_local=True), manifests)
        else:
            yield Install(Package(SPELLING, re.sub(r"(@|::).*", "", name)), manifests)


ECOSYSTEM = Ecosystem(
    manifests={r"[^/]+\.(?:cs|fs|vb)proj|directory\.[^/]+\.(?:props|targets)|packages\.config": _project},
    installers={"dotnet": _dotnet},
    languages=("csharp",),
    modules_of=_modules_of,
)
