"""`patch`, `git apply` and `apply_patch`."""

import os
import re
from collections.abc import Callable

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict import codex_patch, unified_diff
from mneme.predict.overlay import Overlay
from mneme.predict.shell.commands.call import Call, Reach
from mneme.predict.shell.status import Outcome
from mneme.workspace.root import git_top, is_within


def _whole(call: Call, text: str, apply: Callable[[Overlay], None]) -> Outcome:
    """Apply all of a patch or none of it."""
    if UNKNOWN in text:
        raise CannotTell("the patch is known only when it runs")
    trial = call.shell.overlay.fork()
    apply(trial)
    call.shell.overlay.merge([trial])
    call.shell.emit(UNKNOWN)
    return True


def _stripped(name: str, count: str | None) -> str:
    if count is None:
        return os.path.basename(name)
    if not count.isdecimal() or name.count("/") < int(count):
        raise CannotTell("a path in the patch has fewer folders than are stripped")
    return name.split("/", int(count))[-1]


def patch(call: Call) -> Outcome:
    long = "strip= input= directory= reverse dry-run silent quiet forward batch force unified no-backup-if-mismatch"
    options, names = call.flags("p:i:d:RsNtfu", long)
    if "dry-run" in options:
        return call.unknown(Reach.READS)
    folder = options.get("d") or options.get("directory") or "."
    source = options.get("i") or options.get("input") or "".join(names[1:2]) or "-"
    diff = call.read(source if source == "-" else os.path.join(folder, source))

    diff = "--- old\n+++ new\n" * (bool(names) and diff.startswith("@@")) + diff

    def locate(name: str) -> str:
        chosen = names[0] if names else _stripped(name, options.get("p", options.get("strip")))
        return call.shell.path(os.path.join(folder, chosen))

    reverse = "R" in options or "reverse" in options
    return _whole(call, diff, lambda overlay: unified_diff.apply_diff(overlay, diff, locate, reverse))


def git_apply(call: Call) -> Outcome:
    long = (
        "reverse verbose quiet index 3way check stat numstat summary cached unidiff-zero ignore-whitespace whitespace="
    )
    options, names = call.flags("p:Rvq3", long)
    if options.keys() & {"check", "stat", "numstat", "summary", "cached"}:
        return call.unknown(Reach.READS)
    diff, here = "".join(map(call.read, names or ["-"])), call.shell.path(".")
    if options.get("whitespace") in ("fix", "strip") and re.search(r"(?m)^\+(.*[ \t\r]| +\t.*|)$", diff):
        raise CannotTell("`git apply` rewrites blank space")
    # Names in git's own format are from the top of the repository, and those outside this folder are left out.
    from_top = re.search(r"(?m)^diff --git ", diff) is not None
    base = (git_top(here) if from_top else None) or here

    def locate(name: str) -> str | None:
        count = options.get("p", "1" if "/" in name else "0")
        path = call.shell.path(os.path.join(base, _stripped(name, count)), follow=False)
        return path if is_within(here, path) else None

    reverse = "R" in options or "reverse" in options
    return _whole(call, diff, lambda overlay: unified_diff.apply_diff(overlay, diff, locate, reverse))


def apply_patch(call: Call) -> Outcome:
    text = call.args[0] if call.args else call.shell.take_input()
    return _whole(call, text, lambda overlay: codex_patch.apply_patch(overlay, text, call.shell.path))
