"""Finding the system's programs."""

import os

from mneme.workspace.platforms import PROGRAM_SUFFIXES, native


def find_program(name: str) -> str | None:
    """Look on PATH, less its relative entries, which would lead into the project.

    `shutil.which` would not do, since on Windows it looks in the working folder first.
    """
    folders = filter(native.isabs, os.get_exec_path())
    paths = (native.join(folder, name + suffix) for folder in folders for suffix in PROGRAM_SUFFIXES)
    return next((path for path in paths if os.access(path, os.X_OK) and not os.path.isdir(path)), None)
