"""What is known of one program's command line.

Options are written as `-m|--message=`. The last spelling is the one that is compared. `=` marks an option that takes a
value, and `?` one whose value, if it has any, is attached. `-D|--delete+--force` stands for two options.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

# From an operand and the count of those before it: the operands that it comes to, and the options that it implies.
OperandReader = Callable[[str, int], tuple[list[str], list[str]]]


class Program(NamedTuple):
    options: str = ""  # Those that every subcommand has.
    # Each with its own options. `install|i|add` and `container rm|rm` list the usual name first.
    subcommands: Mapping[str, str] = {}
    has_subcommands: bool = True
    leading_options: str = ""  # Those that it has only before the subcommand.
    has_lists: str = ""  # The subcommands whose operands come in any order. `*` if there are no subcommands.
    has_clusters: bool = True  # Whether `-ab` is `-a -b`. If not, it is `--ab`.
    has_abbreviations: bool = False  # Whether `--no-veri` is `--no-verify`.
    defaults: Mapping[str, str] = {}  # What a subcommand, or "" for none, stands for when no other word follows.
    script_shortcuts: str = ""  # The scripts that need no `run`. `*` is any name that is not a subcommand.
    synonyms: Mapping[str, str] = {}  # Words that stand for another option.
    operand_readers: Mapping[str, OperandReader] = {}  # By subcommand.
    folder_option: str = ""  # The option with which it acts as if it had been started in that folder.
    project_option: str = ""  # The same, but it may name a manifest, and does not move a command that it starts.
    checks_nothing: str = ""  # Options with which its success proves nothing, besides the common ones.
    checks_part: str = ""  # Options with which it checks only a part, besides the common ones.


def plain(options: str, checks_nothing: str = "", checks_part: str = "", folder_option: str = "") -> Program:
    """A program that has no subcommands, and takes its operands in any order."""
    return Program(
        options,
        has_subcommands=False,
        has_lists="*",
        folder_option=folder_option,
        checks_nothing=checks_nothing,
        checks_part=checks_part,
    )


def names(subcommands: str, group: str = "") -> dict[str, str]:
    """Subcommands of one word that have no options of their own. In a group, each spelling follows the group's name."""
    spellings = [written.split("|") for written in subcommands.split()]
    return {"|".join(f"{group} {name}".strip() for name in each): "" for each in spellings}
