"""Running the agent to its end, while showing what it does."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from mneme import hosts, limits
from mneme.errors import MnemeError, did_you_mean
from mneme.gate.project import Project
from mneme.hosts.drafter import task
from mneme.hosts.drafter.launches import LAUNCHES, Launch
from mneme.hosts.runtime import address
from mneme.workspace.programs import find_program
from mneme.workspace.saving import replace_atomically

_GLANCE_SECONDS = 0.2
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def installed() -> list[str]:
    """The agents on this machine that can draft."""
    return [name for name in LAUNCHES if find_program(name)]


def program_of(name: str) -> str:
    """Where the agent is. Whatever stands in the way of a run is raised here, before anything is written."""
    if name not in LAUNCHES:
        remedy = "Ask it in a conversation to use the mneme-draft skill." if name in hosts.HOSTS else ""
        raise MnemeError(f"mneme cannot run {name!r} unattended", remedy or did_you_mean(name, LAUNCHES))
    program = find_program(name)
    if program is None:
        others = f", or name one that is: {', '.join(installed())}" if installed() else ""
        raise MnemeError(f"{hosts.load(name).title} is not on PATH", f"Install it{others}.")
    if find_spec("mcp") is None or find_spec("mcp.server.mcpserver") is None:
        raise MnemeError("the MCP SDK, version 2, is not installed", "Install mneme-gate[mcp].")
    return program


def draft_with(name: str, project: Project, named: Sequence[str], on_step: Callable[[str], None]) -> str:
    """Return the agent's report. Each proposal is saved as it is made, so a failure loses none."""
    program, title = program_of(name), hosts.load(name).title
    with tempfile.TemporaryDirectory(prefix="mneme-draft-", ignore_cleanup_errors=True) as scratch:
        run = _Run(Path(scratch))
        server = [*address.python(), "-m", "mneme.hosts.drafter.server", project.root, str(run.progress)]
        launch = LAUNCHES[name](program, server, str(run.folder))
        failure = run.to_its_end(launch, task.text(project.corpus, project.disk(), named), on_step)
        report, complaints = run.output("out"), run.output("err")
        if not failure and not run.steps():
            failure = "ended without looking at the project"
    if failure:
        last_lines = [*complaints.splitlines()[-2:], *report.splitlines()[-2:]]
        last_words = " ".join(dict.fromkeys(map(str.strip, last_lines)))[: limits.DRAFTER_COMPLAINT_CHARS]
        said = f', and said "{last_words}"' if last_words else ""
        raise MnemeError(f"{title} {failure}{said}", f"Check that `{name}` is logged in and works, and try again.")
    return report


class _Run:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.progress, self.folder = scratch / "progress", scratch / "agent"
        self.progress.touch()
        self.folder.mkdir()

    def steps(self) -> list[str]:
        return self.progress.read_text(encoding="utf-8", errors="replace").splitlines()

    def output(self, stream: str) -> str:
        text = (self._scratch / stream).read_text(encoding="utf-8", errors="replace")
        return _COLOUR.sub("", text).strip()

    def to_its_end(self, launch: Launch, prompt: str, on_step: Callable[[str], None]) -> str:
        """How it failed, or ""."""
        for name, text in launch.files.items():
            replace_atomically(str(self.folder / name), text)
        environment = os.environ | {"PWD": str(self.folder), "NO_COLOR": "1", **launch.environment}
        task_file = self._scratch / "task"
        task_file.write_text(prompt, encoding="utf-8")
        # Files, not pipes: a process that the agent leaves running must not keep mneme waiting.
        with (
            task_file.open("rb") as given,
            (self._scratch / "out").open("wb") as out,
            (self._scratch / "err").open("wb") as err,
        ):
            agent = subprocess.Popen(
                launch.command, cwd=self.folder, env=environment, stdin=given, stdout=out, stderr=err
            )
        try:
            return self._watch(agent, on_step)
        finally:
            agent.terminate()
            with suppress(subprocess.TimeoutExpired):
                agent.wait(limits.DRAFTER_EXIT_SECONDS)
            agent.kill()

    def _watch(self, agent: "subprocess.Popen[bytes]", on_step: Callable[[str], None]) -> str:
        start = last_step = time.monotonic()
        seen = 0
        while True:
            status = agent.poll()
            for step in self.steps()[seen:]:
                on_step(step)
                seen, last_step = seen + 1, time.monotonic()
            if status is not None:
                return f"exited with the status {status}" if status else ""
            if time.monotonic() > last_step + limits.DRAFTER_IDLE_SECONDS:
                return f"was stopped after it did nothing for {limits.DRAFTER_IDLE_SECONDS // 60} minutes"
            if time.monotonic() > start + limits.DRAFTER_SECONDS:
                return f"was stopped after {limits.DRAFTER_SECONDS // 60} minutes"
            time.sleep(_GLANCE_SECONDS)
