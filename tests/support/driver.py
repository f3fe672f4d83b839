"""An agent with no host: it sends the gate's own events, and really runs what the gate lets through."""

import itertools
import os
import subprocess
from pathlib import Path

from mneme.gate.events import (
    MAIN_AGENT,
    Action,
    CallEnded,
    CallRefused,
    CallStarting,
    ConversationEnded,
    Origin,
    PromptSubmitted,
    TurnEnding,
)
from mneme.gate.keeper import Gatekeeper
from mneme.gate.storage.journal import Recorder
from mneme.gate.storage.store import Store
from mneme.hosts.hooks.calls import Tools
from mneme.predict.prediction import predict
from mneme.predict.shell import predict_command

_NUMBERS = itertools.count()
_RESULTS = {Action.DENY: "block", Action.ASK: "approve"}


class Reloaded:
    """Each event meets a new gatekeeper, which knows only what was saved."""

    def __init__(self, folder):
        self.recorder = Recorder()
        self._folder = folder

    def handle(self, event):
        return Gatekeeper(Store(self._folder), self.recorder).handle(event)


class Driver:
    def __init__(self, gate, root, parent=None):
        number = next(_NUMBERS)
        name = parent.origin.conversation if parent else f"conversation {number}"
        self.origin = Origin(name, str(root), f"agent {number}" if parent else MAIN_AGENT)
        self.can_ask = True
        self.reports_status = True
        self.said = ""  # What the model read after the last call.
        self.question = ""  # What the person was asked about it.
        self.guidance = ""
        self.exit_status = None
        self._gate, self._notices = gate, []

    def send(self, event):
        outcome = self._gate.handle(event)
        self._notices += outcome.notices
        return outcome

    def turn(self, prompt="go on"):
        """Begin a turn, and return the context that comes with the prompt."""
        return self.send(PromptSubmitted(self.origin, prompt, begins_turn=self.origin.agent == MAIN_AGENT)).message

    def start(self, prediction, **details):
        call_id = f"call {next(_NUMBERS)}"
        return call_id, self.send(CallStarting(self.origin, call_id, "tool", prediction, self.can_ask, **details))

    def start_shell(self, command, **details):
        return self.start(predict_command(command, self.origin.cwd, os.path.expanduser("~")), **details)

    def end(self, call_id, succeeded=None):
        outcome = self.send(CallEnded(self.origin, call_id, "tool", succeeded=succeeded))
        self.said, self.guidance = outcome.message, outcome.guidance
        return "catch" if outcome.message else "allow"

    def _finish_call(self, call_id, outcome, run, approving):
        self.question = outcome.message if outcome.action is Action.ASK else ""
        if outcome.action is Action.DENY or (outcome.action is Action.ASK and not approving):
            self.said = outcome.message
            self.send(CallRefused(self.origin, call_id))
            return _RESULTS[outcome.action]
        return self.end(call_id, run())

    def sh(self, command, approving=False, **details):
        """One of "block", "approve" (the person said no), "catch" and "allow"."""
        return self.carry_out(*self.start_shell(command, **details), command, approving)

    def carry_out(self, call_id, outcome, command, approving):
        def run():
            done = subprocess.run(["bash", "-c", command], cwd=self.origin.cwd, input=b"", capture_output=True)
            self.exit_status = done.returncode
            return done.returncode == 0 if self.reports_status else None

        return self._finish_call(call_id, outcome, run, approving)

    def write(self, name, content, approving=False):
        path = Path(self.origin.cwd, name).resolve()

        def foresee(overlay):
            overlay.make_folders(str(path.parent))
            overlay.write(str(path), content)

        def run():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode())

        return self._finish_call(*self.start(predict(foresee)), run, approving)

    def read(self, name):
        """The rules that come with the file."""
        call_id, _ = self.start(Tools(self.origin.cwd, os.path.expanduser("~")).read(name).prediction)
        self.end(call_id)
        return self.guidance

    def held(self):
        return self.send(TurnEnding(self.origin, reports=False)).message

    def finish(self):
        """End the turn, and return what the user is told."""
        report = self.send(TurnEnding(self.origin, can_hold=False)).report
        notices, self._notices = self._notices, []
        return "\n".join(filter(None, [report, *notices]))

    def leave(self):
        self.send(ConversationEnded(self.origin))
