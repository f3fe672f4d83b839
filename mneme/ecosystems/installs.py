"""The packages that an install command would add."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mneme.ecosystems.packages import Package, npm_name, requirement_name

MANIFESTS = {
    "pypi": ("pyproject.toml", "requirements.txt"),
    "npm": ("package.json",),
    "go": ("go.mod",),
    "cargo": ("Cargo.toml",),
}
_INSTALLERS = {
    "pypi": r"(uv )?pip[\d.]* install|(uv|poetry|pdm) add|pipenv install",
    "npm": r"(npm|pnpm|bun) (install|i|add)|yarn (workspace \S+ |global )?add",
    "go": r"go get",
    "cargo": r"cargo add",
}
# Options whose value could be mistaken for a package or a subcommand.
_TAKES_VALUE = {
    "pypi": "-r --requirement --requirements -c --constraint -t --target -i --index-url --index --extra-index-url -f "
    "--find-links --no-binary --only-binary --prefix --root -p --python -G --group --optional --extra -E --extras "
    "--source --package --project --directory -C --upgrade-package -P --branch --tag --rev",
    "npm": "--prefix --workspace --filter -F -C --dir --cwd --registry --tag --omit --include",
    "go": "-C -modfile",
    "cargo": "-F --features -p --package --rename --path --git --branch --tag --rev --registry "
    "--manifest-path --target",
}


def installed_by(words: Sequence[str]) -> Iterator[Package]:
    if "--dry-run" in words or "--help" in words:
        return
    for ecosystem, installer in _INSTALLERS.items():
        valued = _TAKES_VALUE[ecosystem].split() + ["-w"] * (words[0] == "npm")
        plain = [
            w for before, w in zip(["", *words], words, strict=False) if w[:1] not in "-+" and before not in valued
        ]
        used = next((n for n in range(2, 5) if re.fullmatch(installer, " ".join(plain[:n]))), len(plain))
        for word in plain[used:]:
            if ("-e", word) in pairwise(words) and "egg=" not in word:  # A local folder.
                continue
            name = requirement_name(word) if ecosystem == "pypi" else npm_name(word)
            if name and not word.endswith("@none"):  # `go get x@none` removes x.
                yield Package(ecosystem, name)
