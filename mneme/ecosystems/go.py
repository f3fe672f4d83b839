"""Go's modules."""

import re
from collections.abc import Iterator

from mneme.ecosystems import folders
from mneme.ecosystems.arguments import Arguments
from mneme.ecosystems.ecosystem import Ecosystem, Install, Package, Spelling, is_at_or_below
from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree

_MANIFESTS = ("go.mod",)
_OPTIONS = "-C -modfile -mod -tags -overlay -p -ldflags -gcflags -require -droprequire -replace -exclude -go"


def _key(name: str) -> str:
    """Moving to a module's next major version is not a new dependency."""
    return re.sub(r"/v\d+\b", "", name)


def _is_named(name: str, value: str) -> bool:
    """`a.io/x/v2` is another module than `a.io/x`, and no part of it."""
    below = name.split("/")[value.count("/") + 1 :]
    is_next_major = bool(below) and re.fullmatch(r"v([2-9]|[1-9]\d+)", below[0]) is not None
    return is_at_or_below(name, value, "/") and not is_next_major


SPELLING = Spelling(_key, _is_named)


def _go_mod(source: Source) -> Iterator[Package]:
    local = re.findall(rb'(?m)^[ \t]*(?:replace[ \t]+)?"?([^\s"]+)"?(?:[ \t]+v\S+)?[ \t]*=>[ \t]*"?\.', source.data)
    tools = b" ".join(re.findall(rb"(?m)^[ \t]*tool\b[ \t]*(\([^)]*|.*)", source.data)).decode().split()
    for block in re.finditer(rb"(?m)^[ \t]*require\b[ \t]*(\((?:.*\n)*?[ \t]*\)|.*)", source.data):
        for entry in re.finditer(rb'(?m)^[ \t(]*"?(\w[^\s"]*)"?[ \t]+v(.*)', block[1]):
            # The go tool adds the indirect ones. Nobody chose them, unless they hold a tool of the project's.
            is_a_tool = any(is_at_or_below(tool, entry[1].decode(), "/") for tool in tools)
            if is_a_tool or b"// indirect" not in entry[2]:
                start, end = block.start(1) + entry.start(1), block.start(1) + entry.end(1)
                yield Package(SPELLING, entry[1].decode(), start, end, is_local=entry[1] in local)


def _go(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _OPTIONS, clusters=False)
    is_edit = arguments.after("mod edit") is not None
    for specifier in arguments.values("-require") if is_edit else arguments.after("get") or ():
        name, _, version = specifier.partition("@")
        is_remote = re.match(r"\w[\w-]*\.\w", name)  # Unlike `./...`, `all` and `go@1.25`.
        if is_remote and version != "none":  # `go get x@none` removes x.
            folder = folders.nearest(folders.working_folder(command, tree, arguments.value("-C")), _MANIFESTS, tree)
            yield Install(Package(SPELLING, name.removesuffix("/...")), folders.paths_in(folder, _MANIFESTS))


ECOSYSTEM = Ecosystem(manifests={r"go\.mod": _go_mod}, installers={"go": _go})
