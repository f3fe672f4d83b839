"""Rules that require a file to be read: noting what an agent has seen, and finding what it has not."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator

from mneme import limits
from mneme.check.scope import Entry, index_of, is_exempt
from mneme.gate.events import MAIN_AGENT, CallStarting
from mneme.gate.state import Told
from mneme.gate.watch import Watch
from mneme.model import COMMAND_PATH, Finding
from mneme.rules.kind import GuideKind
from mneme.workspace import globs
from mneme.workspace.root import relative_to

_SKILL_IN_A_PROMPT = re.compile(r"(?:\A/|(?<!\S)\$)([\w:-]+)")


def note_read(watch: Watch, agent: str, paths: Iterable[str], skills: Iterable[str]) -> None:
    """`paths` are absolute. A skill is remembered as the end of its file's path."""
    if not index_of(watch.policy).guide_rules:
        return
    files = filter(None, (relative_to(watch.root, path) for path in paths))
    skill_files = (f"/{re.split('[:/]', name)[-1]}/SKILL.md" for name in skills if name)
    told = watch.state.told.setdefault(agent, Told())
    told.read = list(dict.fromkeys([*told.read, *files, *skill_files]))[-limits.REMEMBERED_FILES :]


def skills_in(prompt: str) -> list[str]:
    """A person uses a skill with `/name` or `$name`, and the host then loads it with no call."""
    return _SKILL_IN_A_PROMPT.findall(prompt)


def note_loaded(watch: Watch, event: CallStarting) -> None:
    """What the host loads by itself counts as read."""
    may_owe = event.prediction.commands or not event.prediction.read_only
    if may_owe and index_of(watch.policy).guide_rules:
        note_read(watch, event.origin.agent, sorted(event.loading.files_for(event.origin.cwd)), ())


def owed_for_writes(watch: Watch, agent: str, paths: Collection[str]) -> list[Finding]:
    entries = [entry for entry in index_of(watch.policy).guide_rules if not entry.rule.before]
    return [finding for entry in entries for finding in owed(watch, agent, entry, paths)]


def missed_by_writes(watch: Watch, agent: str, paths: Collection[str]) -> list[Finding]:
    """For writes that were not foreseen, and so have been made."""
    findings = owed_for_writes(watch, agent, paths) if paths else []
    return [
        each._replace(advice=f"Read {each.key} now, and check what this call wrote against it.") for each in findings
    ]


def owed(watch: Watch, agent: str, entry: Entry, paths: Collection[str]) -> Iterator[Finding]:
    """A finding for each guide that these files call for, and that the agent has not read."""
    _, decision, rule, kind = entry
    assert isinstance(kind, GuideKind)
    disk = watch.project.disk()
    covered = [path for path in paths if globs.in_scope(rule, path) and not is_exempt(watch.policy, path)]
    needs = [(guide, path) for path in covered for guide in kind.guides_for(rule, path, disk)]
    unread = {guide for guide in {guide for guide, _ in needs} if not _has_read(watch, agent, guide)}
    ignored = disk.ignored([path for path in covered if path]) if unread else set()
    for guide in dict.fromkeys(guide for guide, path in needs if guide in unread and path not in ignored):
        skill = posixpath.basename(posixpath.dirname(guide))
        how = f"Use the skill {skill}, or read {guide}," if guide.endswith("/SKILL.md") else f"Read {guide}"
        advice = f"{how} in a call of its own. Then send this call again, changed as that file asks."
        yield Finding(decision, rule, COMMAND_PATH, guide, f"{guide} has not been read", advice=advice)


def _has_read(watch: Watch, agent: str, guide: str) -> bool:
    """A sub-agent has its task from the main agent, but the main agent has not seen what a sub-agent read."""
    target = watch.project.disk().resolve(guide)
    for reader in (agent, MAIN_AGENT):
        read = watch.state.told.get(reader, Told()).read
        if target in read or any(name.startswith("/") and f"/{guide}".endswith(name) for name in read):
            return True
    return False
