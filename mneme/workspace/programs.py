"""Finding the system's programs."""

import os
import shutil

from mneme.workspace.platforms import native


def find_program(name: str) -> str | None:
    """Look on PATH, less its relative entries, which would lead into the project."""
    return shutil.which(name, path=os.pathsep.join(filter(native.isabs, os.get_exec_path())))
