"""Writing a small program that starts this environment's Python: a shell script or, on Windows, an .exe."""

import os
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from mneme.workspace import files
from mneme.workspace.platforms import IS_WINDOWS, PROGRAM_SUFFIX
from mneme.workspace.saving import replace_atomically

_SHELL_SCRIPT = """\
#!/bin/sh
# Written by `mneme install`. Once that mneme is gone, the next one on PATH takes over.
[ -x {python} ] && [ -f {module} ] && exec {python} {arguments} "$@"
[ "${{PATH%%:*}}" = "${{0%/*}}" ] && PATH=${{PATH#*:}} exec {name} "$@"
exit 127
"""
# An .exe carries its code as a zip file. Python would run that through `runpy`, whose imports take a fifth of a hook.
_RUN_THE_ZIP = "\"import sys,zipimport;exec(zipimport.zipimporter(sys.argv.pop(1)).get_code('__main__'))\""


class Script(NamedTuple):
    name: str
    options: tuple[str, ...]  # Python's.
    code: str
    module: str  # A file that is there for as long as the code can work.

    def path_in(self, folder: Path) -> Path:
        return folder / f"{self.name}{PROGRAM_SUFFIX}"

    def write_to(self, folder: Path) -> None:
        if not IS_WINDOWS:
            replace_atomically(str(self.path_in(folder)), self._shell_script())
            self.path_in(folder).chmod(0o755)
        elif not self.is_in(folder):  # One that is running cannot simply be replaced.
            self._write_exe(folder)

    def is_in(self, folder: Path) -> bool:
        """Whether the program of this name starts this very code with this Python."""
        path = self.path_in(folder)
        if not IS_WINDOWS:
            return files.read_text(str(path)) == self._shell_script()
        content = path.read_bytes() if path.exists() else b""
        python, code = self._on_windows()
        return os.fsencode(python) in content and code.encode("utf-8") in content

    def _shell_script(self) -> str:
        python, module = shlex.quote(sys.executable), shlex.quote(self.module)
        arguments = shlex.join([*self.options, "-c", self.code])
        return _SHELL_SCRIPT.format(name=self.name, python=python, module=module, arguments=arguments)

    def _on_windows(self) -> tuple[str, str]:
        """The Python to start, and its code. A venv's own only starts another, which adds nothing without `site`."""
        if "-S" not in self.options:
            return sys.executable, self.code
        python = getattr(sys, "_base_executable", sys.executable)
        return python, f"import sys; sys.executable = {sys.executable!r}; {self.code}"

    def _write_exe(self, folder: Path) -> None:
        """It is the launcher that pip makes. Unlike a batch file, any shell or host can start it, from any path."""
        from distlib.scripts import ScriptMaker, enquote_executable

        python, code = self._on_windows()
        folder.mkdir(parents=True, exist_ok=True)
        maker = ScriptMaker(None, str(folder))
        maker.clobber = True
        maker.variants = {""}
        maker.executable = enquote_executable(python)
        maker.script_template = code.replace("%", "%%")
        maker.make(f"{self.name} = unused:unused", {"interpreter_args": [*self.options, "-c", _RUN_THE_ZIP]})
