"""What `install`, `uninstall` and `doctor` need from a host."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol


class Result(NamedTuple):
    """One line of the doctor's report."""

    text: str
    remedy: str = ""  # Only a fault has one.


class Host(Protocol):
    """An agent that the gate can be installed in. A `root` is a project's, and None stands for the user's scope."""

    name: str
    title: str
    borrows: tuple[str, ...]  # The hosts whose entries this one runs too.

    def is_present(self) -> bool:
        """Whether the agent itself seems to be on this machine."""

    def is_installed(self, root: str | None) -> bool: ...

    def install(self, root: str | None) -> list[str]:
        """Switch the gate on, and return what to tell the user."""

    def uninstall(self, root: str | None) -> list[str]: ...

    def diagnose(self, root: str | None) -> Iterator[Result]:
        """Check each link between the agent and a block, in the user's scope and that of the project, if any."""

    def environment(self) -> Mapping[str, str]:
        """The variables that the gate would have in this agent."""

    def deadline(self) -> float:
        """The seconds that the gate has to answer in."""
