"""The doctor's checks: the policy and the `mneme` command once, and then each host."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence

from mneme import limits
from mneme.check.linting.coverage import Coverage, coverage
from mneme.decisions.corpus import Corpus, is_editable
from mneme.gate.project import Project
from mneme.hosts.hooks.memory import strangers
from mneme.hosts.host import Host, Result
from mneme.render.phrases import counted
from mneme.workspace.programs import find_program


def diagnose(root: str | None, hosts: Sequence[Host], others: Sequence[Host]) -> Iterator[Result]:
    """`others` are the hosts that are on the machine without the gate."""
    yield from _policy(root, hosts)
    yield from _command_on_path()
    for host in hosts:
        for result in host.diagnose(root):
            yield result._replace(text=f"{host.title}: {result.text}")
    if root:
        yield from strangers.diagnose(root)
    if not hosts:
        yield Result("the gate is not installed in any agent", "Run `mneme install`.")
    for host in others:
        if lenders := [lender.title for lender in hosts if lender.name in host.borrows]:
            yield Result(
                f"{host.title} may run {lenders[0]}'s entries; `mneme install {host.name}` makes sure of the gate"
            )
        else:
            yield Result(f"{host.title} is on this machine without the gate; `mneme install {host.name}` adds it")


def _policy(root: str | None, hosts: Sequence[Host]) -> Iterator[Result]:
    if root is None:
        yield Result("there is no project here", "Run `mneme init` at the top of one.")
        return
    project = Project(root)
    started = time.monotonic()
    corpus = project.corpus
    seconds = time.monotonic() - started
    for problem in corpus.errors:
        yield Result(str(problem._replace(remedy="")), problem.remedy)
    yield from _rules_in_force(corpus, hosts)
    entries = [entry for entry in coverage(corpus, project.disk()) if entry.reads_files]
    own = [entry for entry in entries if is_editable(entry.decision)]  # A pack has rules for every language.
    listed = own if len(own) <= limits.DOCTOR_RULES else []
    yield from (_reach(entry) for entry in entries if entry.unreadable or entry in listed)
    for host in hosts:
        if seconds > host.deadline():
            text = f"the policy takes {seconds:.2f} s to load, and the gate has {host.deadline():g} s in {host.title}"
            yield Result(f"{text}, so calls go unchecked", "Raise MNEME_TIMEOUT, or keep fewer ADRs in the folders.")


def _rules_in_force(corpus: Corpus, hosts: Sequence[Host]) -> Iterator[Result]:
    if not corpus.rules:
        yield Result("there is no enforceable rule, so nothing can be blocked", _way_to_a_rule(corpus))
        return
    environments = [host.environment() for host in hosts] or [os.environ]
    modes = [environment.get("MNEME_HOOK_MODE", "").strip().lower() for environment in environments]
    for mode in dict.fromkeys(mode or corpus.config.mode for mode in modes):
        caveat = ", which never blocks" if mode == "warn" else ""
        yield Result(f"{counted(len(corpus.rules), 'rule')} in force, in {mode} mode{caveat}")


def _way_to_a_rule(corpus: Corpus) -> str:
    if waiting := corpus.proposals:
        return f"Run `mneme accept` to go through {counted(len(waiting), 'proposed decision')}."
    return (
        "Run `mneme draft --write`, or under `## Constraints` in an accepted ADR, "
        "add a bullet such as `- FORBID_DEPENDENCY: requests`."
    )


def _reach(entry: Coverage) -> Result:
    rule = f"{entry.decision.id} {entry.rule.kind} {entry.rule.value}"
    if not entry.covered:
        return Result(f"{rule} covers no file yet")
    text = f"{rule} can read {entry.readable} of the {counted(entry.covered, 'file')} that it covers"
    if entry.is_blind and not entry.decision.is_personal:
        return Result(text, "Use a text rule, such as FORBID_PATTERN, for files in this language.")
    return Result(f"{text}, but not {entry.unreadable[0]}" if entry.unreadable else text)


def _command_on_path() -> Iterator[Result]:
    program = find_program("mneme")
    if program and not _version_of(program).startswith(b"mneme-gate"):
        remedy = "Uninstall it (it may be mneme-hq's), or put mneme-gate's folder earlier on PATH."
        yield Result(f"the first `mneme` on PATH, {program}, is another program", remedy)


def _version_of(program: str) -> bytes:
    try:
        done = subprocess.run(
            [program, "--version"], cwd="/", input=b"", capture_output=True, timeout=limits.PROBE_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return b""
    return done.stdout
