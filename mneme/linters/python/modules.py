"""Where the Python modules that a settings file names are kept."""

import posixpath
from collections.abc import Sequence

from mneme.workspace import globs
from mneme.workspace.root import relative_to
from mneme.workspace.tree import Tree


class Modules:
    def __init__(self, tree: Tree, roots: Sequence[str]) -> None:
        """`roots` are the folders in which a top-level package may be."""
        self._tree, self._roots = tree, roots

    def expand(self, pattern: str) -> list[str]:
        """The modules that a name with wildcards stands for. `*` is one segment, and `**` is one or more."""
        if "*" not in pattern:
            return [pattern]
        glob = pattern.replace(".", "/").replace("**", "*/**")
        found = set()
        for root in self._roots:
            prefix = f"{root}/" if root else ""
            for path in self._tree.paths():
                if path.startswith(prefix) and path.endswith(".py"):
                    found.add(path.removeprefix(prefix).removesuffix(".py").removesuffix("/__init__"))
        return sorted(name.replace("/", ".") for name in found if globs.matches(glob, name))

    def place(self, module: str) -> str | None:
        """The module's folder or file, if the project has it."""
        for root in self._roots:
            path = posixpath.join(root, *module.split("."))
            if self._tree.is_folder(path):
                return path
            for file in (f"{path}.py", f"{path}.pyi"):
                if self._tree.is_file(file):
                    return file
        return None

    def globs(self, patterns: Sequence[str]) -> tuple[str, ...]:
        """The files of these modules, and of all that is below them."""
        places = [self.place(module) for pattern in patterns for module in self.expand(pattern)]
        return tuple(place if self._tree.is_file(place) else f"{place}/**/*.py" for place in places if place)

    def name_of(self, folder: str) -> str | None:
        """The package that a folder is, if it lies in a root."""
        inside = (relative_to(root, folder) if root else folder for root in self._roots)
        return next((path.replace("/", ".") for path in inside if path), None)

    def exactly(self, module: str) -> str:
        """A name for the module alone. In a rule, a package's name would cover what is below it too."""
        place = self.place(module)
        return f"{place}/__init__.py" if place and self._tree.is_file(f"{place}/__init__.py") else module
