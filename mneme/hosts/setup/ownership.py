"""Telling what `mneme install` wrote from what a person wrote or edited, which is never replaced or removed."""

import re
import zlib

from mneme.hosts.setup import launcher
from mneme.workspace import files

_ARGUMENTS = re.compile(rf"{launcher.HOOK}((?: [A-Za-z]+)+)")
# An entry for sh alone, or the same call with nothing around it.
_PLAIN_CALL = re.compile(
    rf'(PATH="\$HOME/{re.escape(launcher.FOLDER)}:\$PATH" )?{_ARGUMENTS.pattern}'
    r"""( 2>/dev/null)?( \|\| echo '\{"systemMessage": "mneme is not installed[^']*')?(; exit 0)?"""
)
_SEAL = "mneme install replaces this file unless it has been edited. Checksum:"
_SEAL_LINE = re.compile(rf"(?m)^.*{re.escape(_SEAL)} (\w+).*$")
# The checksums of the skill and of OpenCode's two plugins as 4472ba3 wrote them, with no seal.
_UNSEALED = ("2e830f00", "2b9d6357", "5a02eb0c")


def is_gates_command(command: object) -> bool:
    """Whether a hook's command only starts the gate. One that mentions it among other work is a person's."""
    if not isinstance(command, str):
        return False
    for call in _ARGUMENTS.finditer(command):
        arguments = call[1].split()
        if command in (launcher.hook_command(*arguments), launcher.hook_command(*arguments, says_if_absent=True)):
            return True
    return _PLAIN_CALL.fullmatch(command.strip()) is not None


def sealed(text: str, comment: str) -> str:
    """The text with its checksum on a last line. `comment` is the format of a comment, such as `// {}`."""
    seal = comment.format(f"{_SEAL} {_checksum(text)}")
    return f"{text}\n{seal}\n"


def is_as_written(text: str) -> bool:
    """Whether some version of mneme wrote just this."""
    seal = _SEAL_LINE.search(text)
    checksum = _checksum(_SEAL_LINE.sub("", text))
    return checksum == seal[1] if seal else checksum in _UNSEALED


def _checksum(text: str) -> str:
    """Blank space is left out, since git and editors change line endings."""
    words = text.removeprefix("\ufeff").split()
    return f"{zlib.crc32(files.encode(''.join(words))):08x}"
