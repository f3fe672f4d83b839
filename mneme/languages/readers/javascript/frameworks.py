"""The aliases and imports that a framework defines in a file that it generates, and that no commit holds."""

import re

from mneme.languages import folders
from mneme.languages.folders import join
from mneme.languages.source import Source
from mneme.workspace.origins import module_name
from mneme.workspace.tree import Tree

_EXPORTED = re.compile(r"(?m)^\ufeff?export (?:async )?(?:const|let|function|class) ([\w$]+)")
_TAG_OR_WORD = re.compile(rb"<[A-Za-z][\w-]*|(?<![\w$.])[\w$]+")


def aliases(tree: Tree, folder: str) -> dict[str, str]:
    """For a file in this folder, the place that each first segment of a specifier stands for."""
    for above in folders.upward(folder):
        names = tree.children(above) or {}
        if "nuxt.config.ts" in names or "nuxt.config.js" in names:
            source = join(above, "app") if names.get("app") and "pages" not in names else above
            return {"~": source, "@": source, "~~": above, "@@": above, "#shared": join(above, "shared")}
        if "package.json" in names or not above:
            return {"$lib": join(above, "src/lib")}  # SvelteKit's.
    return {}


def auto_imported(source: Source) -> list[str]:
    """The files that Nuxt may import for this one, since it has a name that they give."""
    home = aliases(source.project, folders.parent(source.path)).get("~")
    if home is None:
        return []
    given = source.project.derive(_given_by_nuxt, home)
    words = {word.decode() for word in _TAG_OR_WORD.findall(source.data)}
    names = {_tag(word[1:]) if word.startswith("<") else word for word in words}
    return sorted({given[name] for name in names & given.keys()} - {source.path})


def _given_by_nuxt(tree: Tree, home: str) -> dict[str, str]:
    """The file behind each name that needs no import. A component is called after its folders too."""
    given = {}
    components = join(home, "components") + "/"
    scanned = [join(home, name) for name in ("composables", "utils", "stores")]
    for path in tree.paths():
        if path.startswith(components) and path.endswith(".vue"):
            given[_tag(module_name(path))] = given[_tag(path.removeprefix(components).removesuffix(".vue"))] = path
        elif folders.parent(path) in scanned:
            text = tree.text(path) or ""
            default = [module_name(path)] if "export default" in text else []
            given |= dict.fromkeys([*_EXPORTED.findall(text), *default], path)
    return given


def _tag(name: str) -> str:
    return "<" + re.sub(r"[/-]", "", name).lower()
