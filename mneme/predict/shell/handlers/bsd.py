"""Where the commands of macOS, which are BSD's, do not mean what GNU's do. The handlers follow GNU's."""

import re
from collections.abc import Sequence

# BSD's have no long options, and take whatever follows an operand for another operand.
_COREUTILS = ("cat", "cp", "head", "ln", "mkdir", "mv", "rm", "tail", "tee", "touch", "unlink")
_TAKE_A_VALUE = {"head": "n", "tail": "n", "mkdir": "m", "touch": "drt"}


def differs(name: str, args: Sequence[str]) -> bool:
    if name == "seq":  # BSD's counts down where GNU's prints nothing.
        numbers = [int(number) for number in ["1", *args][-2:] if re.fullmatch(r"[0-9]{1,4}", number)]
        return numbers != sorted(numbers)
    if name not in _COREUTILS:
        return False
    letters, operands = _split(name, args)
    if "-" in letters or any(operand.startswith("-") and operand != "-" for operand in operands[1:]):
        return True
    if name == "head":  # It takes no count that is zero or negative.
        return re.search(r"-n ?(-|0\b)|(^| )-0\b", " ".join(args)) is not None
    if name in ("cp", "mv") and set(letters) & set("tT"):
        return True
    # With a slash at its end, a folder's content is copied in place of the folder.
    return name == "cp" and any(source.endswith("/") for source in operands[:-1])


def _split(name: str, args: Sequence[str]) -> tuple[str, list[str]]:
    """The letters of the options, among which a long one leaves a dash, and the operands."""
    letters = ""
    remaining = list(args)
    while remaining and re.fullmatch(r"-.+", remaining[0]):
        option = remaining.pop(0)
        if option == "--":
            break
        letters += option[1:]
        if option[-1] in _TAKE_A_VALUE.get(name, ""):
            remaining = remaining[1:]
    return letters, remaining
