"""The aliases that a framework defines in a file that it generates, and that no commit holds."""

from mneme.languages import folders
from mneme.languages.folders import join
from mneme.workspace.tree import Tree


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
