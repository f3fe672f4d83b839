"""Users' patterns run on RE2, so that none can hang a check."""

from functools import lru_cache
from typing import Any

from mneme.errors import MnemeError


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(b"(?m)" + pattern.encode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        remedy = "Use RE2 syntax, which has no lookaround or backreferences, and escape literal punctuation."
        raise MnemeError(f"the pattern is not valid ({cause.replace('(?m)', '', 1)})", remedy) from error
