"""Package names, and how each ecosystem compares them."""

import re
from typing import NamedTuple


class Package(NamedTuple):
    ecosystem: str
    name: str
    start: int = 0
    end: int = 0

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


def requirement_name(requirement: str) -> str | None:
    """The distribution that a PEP 508 requirement, or a URL with `#egg=`, names."""
    found = re.search(r"[#&]egg=([\w.-]+)", requirement)
    found = found or re.match(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:[\[<>=!~^;@(#\\]|--|$)", requirement)
    return found[1] if found else None


def npm_name(specifier: str) -> str:
    """The package behind `name@1`, `@scope/name@1` and `alias@npm:name@1`."""
    return re.sub(r"(?<=.)@.*", "", specifier.rpartition("npm:")[2])
