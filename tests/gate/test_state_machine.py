"""Whatever agents and people do, the gate's verdict on a push is that of `mneme check --base`, and blame is right."""

import contextlib
import io
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from mneme.cli.main import main
from mneme.gate.events import CallRefused
from tests.support.driver import Driver, Reloaded
from tests.support.projects import STANDARD, Folder

FILES = st.sampled_from(["src/app.py", "src/debt.py", "src/new.py"])
BRANCHES = st.sampled_from(["main", "work", "theirs"])
# Each line is different, and says who wrote it.
VIOLATION = re.compile(r"legacy_client\.(?:agent|person)_\d+")
SET_UP = """
git init -q --bare -b main ../origin.git; git remote add origin ../origin.git
git push -qu origin main; git remote set-head origin main; git branch work
git switch -qc theirs; echo 'legacy_client.person_0()' > src/theirs.py; git add -A; git commit -qm theirs
git switch -q main
"""


class AgentsAndPeople(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp())
        self.project = Folder(self.scratch / "project").commit(STANDARD)
        self.project.sh(SET_UP)
        self.gate = Reloaded(str(self.scratch / "saved"))
        self.lines = 0
        self.approved = set()
        self.mended = 0
        self.put_back = 0
        self.new_conversation()

    def teardown(self):
        self.gate.recorder.flush(20)
        shutil.rmtree(self.scratch)

    def line(self, author, is_violation):
        self.lines += 1
        return f"{'legacy_client' if is_violation else 'gateway'}.{author}_{self.lines}()"

    def script(self, path, is_violation):
        """A command of which nothing can be predicted, not even the file that it writes."""
        command = f'echo "{self.line("agent", is_violation)}" >> {path}'
        return f"echo '{command[::-1]}' | rev | sh"

    def run(self, command, approves=False):
        """Have the agent send a command. Only what a question showed is approved."""
        if "git " in command:  # It may take away the lines that were put back.
            self.put_back = 0
        call_id, outcome = self.agent.start_shell(command)
        approves = approves and "more place" not in outcome.message
        if outcome.action.value == "ask" and approves:
            self.approved |= set(VIOLATION.findall(outcome.message))
        result = self.agent.carry_out(call_id, outcome, command, approves)
        if result in ("block", "catch"):
            assert "person_" not in self.agent.said, f"the agent is blamed for a person's line: {self.agent.said}"
        return result

    def note_unstopped_violation(self):
        """It must be an old one, put back in other words. Each line that the agent has mended excuses one."""
        self.put_back += 1
        assert self.put_back <= self.mended, "a new violation was not stopped"

    def as_person(self, script):
        subprocess.run(["bash", "-c", script], cwd=self.project.root, capture_output=True, check=False)

    @rule()
    def new_conversation(self):
        self.agent = Driver(self.gate, self.project.root)
        self.agent.turn()

    @rule()
    def new_turn(self):
        assert "person_" not in self.agent.held()
        self.agent.finish()
        self.agent.turn()

    @rule(path=FILES, is_violation=st.booleans())
    def agent_writes(self, path, is_violation):
        result = self.run(f"echo '{self.line('agent', is_violation)}' >> {path}")
        assert is_violation or result != "block"
        if is_violation and result != "block":
            self.note_unstopped_violation()

    @rule(path=FILES, is_violation=st.booleans(), then=st.sampled_from(["", "; git add -A; git commit -qm script"]))
    def agent_runs_a_script(self, path, is_violation, then):
        result = self.run(self.script(path, is_violation) + then)
        if is_violation and result == "allow":
            self.note_unstopped_violation()

    @rule(path=FILES)
    def agent_is_interrupted(self, path):
        command = self.script(path, is_violation=True)
        self.agent.start_shell(command)
        self.as_person(command)
        self.agent.turn()

    @rule(path=FILES)
    def agent_mends(self, path):
        file = self.project.root / path
        if file.exists():
            self.mended += file.read_text().count("legacy_client.agent")
        self.run(f"touch {path}; sed -i /legacy_client.agent/d {path}")

    @rule(path=FILES, is_violation=st.booleans(), commits=st.booleans())
    def person_edits(self, path, is_violation, commits):
        self.as_person(f"echo '{self.line('person', is_violation)}' >> {path}")
        if commits:
            self.as_person("git add -A; git commit -qm person")

    @rule(approves=st.booleans())
    def agent_commits(self, approves):
        self.run("git add -A && git commit -qm agent", approves)

    @rule(verb=st.sampled_from(["switch -q", "merge -q --no-edit", "rebase -q", "cherry-pick"]), branch=BRANCHES)
    def agent_uses_a_branch(self, verb, branch):
        self.run(f"git {verb} {branch} || git {verb.split()[0]} --abort")

    @rule(command=st.sampled_from(["git stash -qu", "git stash pop -q || git reset -q --hard"]))
    def agent_uses_the_stash(self, command):
        self.run(command)

    @rule()
    def agent_reverts(self):
        """But not the first commit, which holds the decision."""
        self.run("git rev-parse -q --verify HEAD^ && git revert --no-edit HEAD || git revert --abort")

    @rule()
    def state_is_lost(self):
        shutil.rmtree(self.scratch / "saved", ignore_errors=True)

    @rule(
        first=st.sampled_from(
            ["true", "true", "git merge -q --no-edit work", "git merge -q --no-edit theirs", "git switch -q work"]
        ),
        approves=st.booleans(),
    )
    def agent_pushes(self, first, approves):
        violations = self.found_by_ci_after(first)
        if violations is None:
            return
        command = f"{first} && git push -qf origin HEAD:main"
        call_id, outcome = self.agent.start_shell(command)
        self.agent.send(CallRefused(self.agent.origin, call_id))
        is_stopped = outcome.action.value != "allow"
        assert is_stopped or violations <= self.approved, f"{violations} would be pushed unasked"
        assert not is_stopped or violations, f"a clean push was stopped: {outcome.message}"
        self.run(command, approves)

    def found_by_ci_after(self, command):
        """What CI would find in HEAD after a command, which is tried in a copy. None if the command fails."""
        trial = self.scratch / "trial"
        shutil.rmtree(trial, ignore_errors=True)
        shutil.copytree(self.project.root, trial, ignore=shutil.ignore_patterns("mneme"))
        script = f"{command} && git reset -q --hard && git clean -qfd"
        if subprocess.run(["bash", "-c", script], cwd=trial, capture_output=True, check=False).returncode:
            return None
        with contextlib.chdir(trial), contextlib.redirect_stdout(io.StringIO()) as output:
            main(["check", "--base", "origin/main", "--json"])
        return {VIOLATION.search(found["snippet"])[0] for found in json.loads(output.getvalue())["violations"]}


TestAgentsAndPeople = AgentsAndPeople.TestCase
TestAgentsAndPeople.settings = settings(max_examples=max(1, settings().max_examples // 10), stateful_step_count=25)
