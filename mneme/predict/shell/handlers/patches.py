"""`patch`, `git apply` and `apply_patch`."""

import os
import re
from collections.abc import Callable

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.overlay import Overlay
from mneme.predict.patches import unified_diff
from mneme.predict.patches.apply_patch import apply_patch
from mneme.predict.shell.handlers.process import Process, Reach, has_any
from mneme.predict.shell.status import Outcome
from mneme.workspace.platforms import native
from mneme.workspace.root import git_top, is_within


def _all_or_nothing(process: Process, text: str, apply: Callable[[Overlay], None]) -> Outcome:
    """Apply a patch to a fork, so that a hunk that fails leaves no trace."""
    if UNKNOWN in text:
        raise CannotTell("the patch is known only when it runs")
    trial = process.shell.overlay.fork()
    apply(trial)
    process.shell.overlay.merge([trial])
    process.shell.emit(UNKNOWN)
    return True


def _stripped(name: str, count: str | None) -> str:
    if count is None:
        return os.path.basename(name)
    if not count.isdecimal() or name.count("/") < int(count):
        raise CannotTell("a path in the patch has fewer folders than are stripped")
    return name.split("/", int(count))[-1]


def patch(process: Process) -> Outcome:
    long = "strip= input= directory= reverse dry-run silent quiet forward batch force unified no-backup-if-mismatch"
    options, names = process.flags("p:i:d:RsNtfu", long)
    if "dry-run" in options:
        return process.give_up(Reach.READS)
    folder = options.get("d") or options.get("directory") or "."
    source = options.get("i") or options.get("input") or (names[1] if len(names) > 1 else "-")
    diff = process.read(source if source == "-" else native.join(folder, source))
    if names and diff.startswith("@@"):  # Given the file, patch needs no header.
        diff = "--- old\n+++ new\n" + diff

    def locate(name: str) -> str:
        chosen = names[0] if names else _stripped(name, options.get("p", options.get("strip")))
        return process.shell.path(native.join(folder, chosen))

    reverse = has_any(options, "R", "reverse")
    return _all_or_nothing(process, diff, lambda overlay: unified_diff.apply_diff(overlay, diff, locate, reverse))


def git_apply(process: Process) -> Outcome:
    long = (
        "reverse verbose quiet index 3way check stat numstat summary cached unidiff-zero ignore-whitespace whitespace="
    )
    options, names = process.flags("p:Rvq3", long)
    if has_any(options, "check", "stat", "numstat", "summary", "cached"):
        return process.give_up(Reach.READS)
    diff = "".join(map(process.read, names or ["-"]))
    here = process.shell.path(".")
    if options.get("whitespace") in ("fix", "strip") and re.search(r"(?m)^\+(.*[ \t\r]| +\t.*|)$", diff):
        raise CannotTell("`git apply` rewrites blank space")
    # Names in git's own format are from the top of the repository, and those outside this folder are left out.
    base = here
    if re.search(r"(?m)^diff --git ", diff):
        base = git_top(here) or here

    def locate(name: str) -> str | None:
        count = options.get("p", "1" if "/" in name else "0")
        path = process.shell.path(native.join(base, _stripped(name, count)), follow=False)
        return path if is_within(here, path) else None

    reverse = has_any(options, "R", "reverse")
    return _all_or_nothing(process, diff, lambda overlay: unified_diff.apply_diff(overlay, diff, locate, reverse))


def v4a(process: Process) -> Outcome:
    text = process.args[0] if process.args else process.shell.take_input()
    return _all_or_nothing(process, text, lambda overlay: apply_patch(overlay, text, process.shell.path))
