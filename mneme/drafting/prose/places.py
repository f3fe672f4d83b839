"""The files that a passage's names stand for."""

import posixpath
import re

from mneme.drafting.prose.bans import SHIPPED, TESTS, Ban
from mneme.drafting.prose.grammar import LANGUAGE_FILES
from mneme.drafting.prose.passages import Passage
from mneme.workspace import globs
from mneme.workspace.tree import Tree

FILE_NAME = re.compile(r".*\.(jsx?|tsx?|py|rb|go|rs|java|json|ya?ml|toml|md|txt|lock|sh|s?css|html|cfg|ini|xml)")
_TEST_FILES = ["**/{test,tests,__tests__,spec}/**", "**/*{.test,.spec,_test,_spec}.*", "**/test_*.py"]


def existing(tree: Tree, passage: Passage, name: str) -> list[str]:
    """The glob for the files that a name stands for, if the project has any."""
    path = re.sub(r"<[\w-]+>|\{\w+\}", "*", name).removeprefix("./").strip("/")
    if not re.fullmatch(r"[\w.*/@{},-]+", path) or ".." in path:
        return []
    near, anywhere = posixpath.join(passage.folder, path), posixpath.join(passage.folder, "**", path)
    for glob in (near, path, anywhere):
        matched = [file for file in tree.paths() if globs.matches(f"{glob}/**", file)]
        if not matched:
            continue
        if not all(globs.matches(glob, file) for file in matched):
            return [glob.removesuffix("/*") + "/**"]
        return matched if len(matched) == 1 and "*" not in path else [glob]
    is_plainly_a_folder = name.endswith(("/", "/**"))  # One that git ignores has no files here.
    return [near.removesuffix("/**") + "/**"] if is_plainly_a_folder else []


def scope_of(tree: Tree, passage: Passage, ban: Ban) -> dict[str, list[str]] | None:
    """A rule's scope fields, or None if the ban is for a place that cannot be told."""
    inside = [_place(tree, passage, name) for name in ban.inside if name != SHIPPED]
    outside = [_place(tree, passage, name) for name in ban.outside]
    if not all(inside) or not all(outside):
        return None
    included = [glob for place in inside for glob in place]
    excluded = [glob for place in outside for glob in place]
    if SHIPPED in ban.inside:
        excluded += _TEST_FILES
    if not included and not excluded and re.search(r"\btest(s|ing)\b", passage.heading):
        included = _place(tree, passage, TESTS)
    if re.search(r"\b(directly|raw)\b", passage.text):
        excluded += _wrappers(tree, passage, ban)
    return {"include_paths": included or list(passage.scope) or own_folder(passage), "exclude_paths": excluded}


def _wrappers(tree: Tree, passage: Passage, ban: Ban) -> list[str]:
    """In "never read X directly, use `env.ts`", that file has to read X."""
    others = [name for name in passage.terms.values() if name not in (*ban.names, *ban.inside, *ban.outside)]
    return [glob for name in others if FILE_NAME.fullmatch(name) for glob in existing(tree, passage, name)]


def own_folder(passage: Passage) -> list[str]:
    return [f"{passage.folder}/**"] if passage.folder else []


def _place(tree: Tree, passage: Passage, name: str) -> list[str]:
    if name == TESTS:
        return [posixpath.join(passage.folder, glob) for glob in _TEST_FILES]
    if name in LANGUAGE_FILES:
        return [posixpath.join(passage.folder, "**", LANGUAGE_FILES[name])]
    if found := existing(tree, passage, name):
        return found
    if FILE_NAME.fullmatch(name):
        return [f"**/{name}"]
    is_module_or_folder = re.fullmatch(r"\w+(\.\w+)+|[\w-]+/[\w/-]*", name)
    return [f"**/{name.replace('.', '/').strip('/')}/**"] if is_module_or_folder else []
