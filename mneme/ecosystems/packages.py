"""Package names, and how each ecosystem compares them."""

import re
from typing import NamedTuple


class Package(NamedTuple):
    ecosystem: str
    name: str
    start: int = 0
    end: int = 0
    is_local: bool = False  # It is a folder or a workspace of this project.

    @property
    def key(self) -> str:
        return self._folded(self.name)

    def _folded(self, name: str) -> str:
        return re.sub(r"[-_.]+", "-", name).lower() if self.ecosystem in ("pypi", "cargo") else name

    def is_named(self, value: str) -> bool:
        if self.ecosystem == "maven":
            group, _, artifact = self.name.partition(":")
            return value in (self.name, artifact) or f"{group}.".startswith(f"{value}.")
        return f"{self.key}/".startswith(f"{self._folded(value)}/")


class Install(NamedTuple):
    package: Package
    manifests: tuple[str, ...]  # The files, from the root, that could declare it there. They need not exist.


def requirement_name(requirement: str) -> str | None:
    """The distribution that a PEP 508 requirement, or a URL with `#egg=`, names."""
    found = re.search(r"[#&]egg=([\w.-]+)", requirement)
    found = found or re.match(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:[\[<>=!~^;@(#\\]|--|$)", requirement)
    return found[1] if found else None


def npm_name(specifier: str) -> str:
    """The package behind `name@1`, `@scope/name@1` and `alias@npm:name@1`."""
    return re.sub(r"(?<=.)@.*", "", specifier.rpartition("npm:")[2])
