"""The folders from which a Python project's top-level packages can be imported."""

import re

from mneme.languages import folders
from mneme.languages.folders import join, list_at, string_at, table_at, texts_at
from mneme.workspace.tree import Tree, is_outside

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_USUAL_SOURCE_FOLDERS = ("src", "lib", "python")
_USUAL_PROJECT_FOLDERS = ("packages", "libs", "services", "apps", "projects")
# The settings under `[tool]` that list source folders.
_SETTINGS = (
    "setuptools.packages.find.where",
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
    "mypy.mypy_path",
    "pyright.extraPaths",
    "maturin.python-source",
    "pdm.build.package-dir",
    "uv.build-backend.module-root",
    "hatch.build.sources",
    "hatch.build.targets.wheel.sources",
)
_SETUP_FOLDER = re.compile(
    r"""package_dir\s*=\s*(?:\{\s*["']{2}\s*:\s*["']|=\s*)([\w./-]+)|\bwhere\s*=\s*["']?([\w./-]+)"""
)


def is_package(tree: Tree, folder: str) -> bool:
    return tree.is_file(join(folder, "__init__.py")) or tree.is_file(join(folder, "__init__.pyi"))


def near_roots(tree: Tree, folder: str) -> list[str]:
    """The roots that a file in this folder may be run from, the closest first."""
    roots = []
    for above in folders.upward(folder):
        if not above or _is_project(tree, above):
            roots += tree.derive(_roots_of_project, above)
        elif not is_package(tree, above):
            roots.append(above)
    return list(dict.fromkeys(roots))


def far_roots(tree: Tree, folder: str) -> list[str]:
    """The roots of the other projects in the same repository."""
    holders = ["", *_USUAL_PROJECT_FOLDERS]
    projects = []
    for above in folders.upward(folder):
        if _is_project(tree, above):
            holders.append(folders.parent(above))
            projects += _linked_projects(tree, above)
    for holder in dict.fromkeys(holders):
        projects += [inner for inner in folders.subfolders(tree, holder) if _is_project(tree, inner)]
    return [root for project in dict.fromkeys(projects) for root in tree.derive(_roots_of_project, project)]


def declared_roots(tree: Tree, folder: str) -> list[str]:
    """The roots of the projects that hold this folder."""
    projects = [above for above in folders.upward(folder) if not above or _is_project(tree, above)]
    return [root for project in projects for root in tree.derive(_roots_of_project, project)]


def _is_project(tree: Tree, folder: str) -> bool:
    children = tree.children(folder) or {}
    if "__init__.py" in children:  # Many a package has a module named setup.py.
        return "pyproject.toml" in children
    return any(name in children for name in _PROJECT_FILES)


def _roots_of_project(tree: Tree, project: str) -> list[str]:
    tool = table_at(folders.toml_at(tree, join(project, "pyproject.toml")), "tool")
    written = [folder for setting in _SETTINGS for folder in texts_at(tool, *setting.split("."))]
    written += texts_at(tool, "setuptools", "package-dir", "")
    written += [string_at(package, "from") for package in list_at(tool, "poetry", "packages")]
    written += [folders.parent(package) for package in texts_at(tool, "hatch", "build", "targets", "wheel", "packages")]
    for name in ("setup.py", "setup.cfg"):
        setup = folders.text_at(tree, join(project, name))
        written += [by_mapping or by_search for by_mapping, by_search in _SETUP_FOLDER.findall(setup)]
    roots = [join(project, folder) for folder in (*written, *_USUAL_SOURCE_FOLDERS)]
    present = [root for root in roots if not is_outside(root) and tree.is_folder(root)]
    return list(dict.fromkeys([*present, project]))


def _linked_projects(tree: Tree, project: str) -> list[str]:
    """The members of its workspace, and its dependencies by path."""
    tool = table_at(folders.toml_at(tree, join(project, "pyproject.toml")), "tool")
    dependencies = [*table_at(tool, "uv", "sources").values(), *table_at(tool, "poetry", "dependencies").values()]
    paths = [string_at(dependency, "path") for dependency in dependencies]
    return folders.members(tree, project, [*texts_at(tool, "uv", "workspace", "members"), *filter(None, paths)])
