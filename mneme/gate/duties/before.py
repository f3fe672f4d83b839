"""What is owed at the commands that a rule's `before` names, for all that the agent has changed until then."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from mneme.check.judge import judge
from mneme.check.owed import with_new_waivers
from mneme.check.scope import Entry, index_of
from mneme.check.trailers import with_trailers
from mneme.commands.messages import command_like
from mneme.gate.calls import Effects
from mneme.gate.duties import guides, required_runs
from mneme.gate.events import CallStarting
from mneme.gate.watch import Watch
from mneme.model import Command, FileChange, Finding, Report, final_contents
from mneme.rules.kind import ChangeKind, GuideKind, RunKind
from mneme.rules.work.due import is_due_at
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.git import revisions
from mneme.workspace.git.commits import History, Range


def guides_owed(watch: Watch, event: CallStarting, effects: Effects) -> list[Finding]:
    findings: list[Finding] = []
    for entry, moment in _due(watch, effects):
        if isinstance(entry.kind, GuideKind):
            # A rule with no scope is owed even if nothing has changed.
            paths = moment.paths if entry.rule.is_scoped else ["", *moment.paths]
            findings += guides.owed(watch, event.origin.agent, entry, paths)
    return list(dict.fromkeys(findings))


def work_owed(watch: Watch, effects: Effects) -> Report:
    """The runs and the companion changes."""
    due = [(entry, moment) for entry, moment in _due(watch, effects) if not isinstance(entry.kind, GuideKind)]
    return Report(tuple(dict.fromkeys(finding for entry, moment in due for finding in moment.owed_under(entry))))


def _due(watch: Watch, effects: Effects) -> Iterator[tuple[Entry, "_Moment"]]:
    entries = index_of(watch.policy).rules_with_before
    for command in _commands_of(watch, effects) if entries else ():
        moment = _Moment(watch, effects, command)
        yield from ((entry, moment) for entry in entries if is_due_at(entry.rule, command))


def _commands_of(watch: Watch, effects: Effects) -> Iterator[Command]:
    """A required command, or what starts it, is never kept waiting. Else `before: [uv run]` could not be met."""
    checkers = required_runs.checkers_among(effects, watch.policy)
    yield from (command for command in effects.commands if command.position not in checkers)
    if effects.tool and (words := command_like(effects.tool)):
        yield Command(words, "")


class _Moment:
    """The project as it is when a line reaches one command."""

    def __init__(self, watch: Watch, effects: Effects, command: Command) -> None:
        self._watch, self._effects = watch, effects
        contents = final_contents(effects.changes)
        self._pending = {path: content for path, content in contents.items() if path not in command.written_after}
        self._command = command._replace(written_before=frozenset(self._pending))

    @cached_property
    def _commits(self) -> Range | None:
        """Those that were made since the conversation began."""
        watch, repository = self._watch, self._watch.project.repository
        history = History(watch.root, repository) if repository else None
        head = history.named("HEAD") if history else None
        return history.range(head, watch.state.first_tips or []) if history and head else None

    @cached_property
    def _work(self) -> Comparison:
        """The agent's changes, whether they are committed or not."""
        watch, span = self._watch, self._commits
        before = watch.baseline.tree
        if span:
            before = (span.bases[0] if span.bases else span.tip.history.commit(None)).tree
        after = watch.project.disk().with_pending(self._pending)
        return Comparison.between(before, after, {*watch.state.written, *self._pending}, Occasion.END)

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self._work.changes]

    def owed_under(self, entry: Entry) -> list[Finding]:
        """It is judged as the same rule without `before` is at a push."""
        watch = self._watch
        rule = entry.rule._replace(before=())
        policy = watch.policy.with_only(entry.decision, rule)
        if isinstance(entry.kind, RunKind):
            report = required_runs.owed_at(
                self._command, self._effects, policy, watch.state, self._work.changes, watch.project.disk()
            )
            report = with_new_waivers(report.findings, self._work.before, self._work.after)
        else:
            assert isinstance(entry.kind, ChangeKind)
            comparison = replace(self._work, earlier_on_branch=self._others_work)
            report = judge(policy, comparison, policy_tree=watch.project.disk())
        report = with_trailers(report, policy, self._commits.commits if self._commits else ())
        own = (finding for finding in report.findings if finding.decision.id == entry.decision.id)
        return [
            finding._replace(decision=entry.decision, rule=finding.rule._replace(before=entry.rule.before))
            for finding in own
        ]

    def _others_work(self) -> list[FileChange]:
        """A companion counts whoever changed it, on the branch or in the working tree."""
        watch, repository = self._watch, self._watch.project.repository
        if repository is None:
            return []
        uncommitted = revisions.working_tree_against(watch.project.disk(), repository, repository.commit_id("HEAD"))
        return [*uncommitted.changes, *uncommitted.earlier_on_branch()]
