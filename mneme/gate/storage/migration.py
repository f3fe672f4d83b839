"""Opening a saved conversation, in this format or the one before it."""

from msgspec import Struct

from mneme.gate.baseline.head_moves import reflog_length
from mneme.gate.baseline.snapshot import Kept, Snapshot, ctime_of, keep, restore
from mneme.gate.baseline.work import Work, digest_of
from mneme.gate.events import MAIN_AGENT
from mneme.gate.state import FORMAT, ConversationState, RunningCall, WatchState, Written
from mneme.gate.storage import store
from mneme.gate.storage.journal import digest
from mneme.gate.storage.store import Store
from mneme.model import FileChange, PolicyChange
from mneme.workspace import files
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository


class _Versioned(Struct):
    format: int = 1


class _Watch1(Struct):
    turn_began: int = 0
    baseline: str = ""
    policy: str = ""
    seen_policy: str = ""
    git_failure: str = ""
    own_files: set[str] = set()
    open: list[list[str]] = []  # Each is a finding's identity, and then its line.
    weakenings: list[PolicyChange] = []
    approved_weakenings: list[PolicyChange] = []
    approved_findings: list[list[str]] = []
    passed_runs: dict[str, dict[str, list[str]]] = {}


class _Call1(Struct):
    tool: str = ""
    started: int = 0
    is_read_only: bool = False
    is_opaque: bool = True
    writes: list[str] = []


class _Conversation1(Struct):
    turn: int = 0
    watches: dict[str, _Watch1] = {}
    running: dict[str, _Call1] = {}
    background_since: int | None = None
    switches: dict[str, list[str]] = {}
    recent_paths: list[str] = []
    contexts: dict[str, str] = {}
    notices: dict[str, int | None] = {}


class _Snapshot1(Struct):
    head: str | None = None
    stamps: dict[str, files.Stamp] = {}
    contents: dict[str, Kept] = {}
    ignored: list[str] = []
    carried: dict[str, Kept] = {}  # Older content, for the files whose findings were open from an earlier turn.
    tips: list[str] = []


def load_conversation(saved: Store, folder: str, data: bytes | None) -> ConversationState | None:
    """None for one that is missing, damaged or from a later mneme."""
    state = store.decode(data, ConversationState)
    if state is not None and state.format == FORMAT:
        return state
    version = store.decode(data, _Versioned)
    old = store.decode(data, _Conversation1) if version and version.format == 1 else None
    return _from_format_1(old, saved, folder) if old else None


def _from_format_1(old: _Conversation1, saved: Store, folder: str) -> ConversationState:
    state = ConversationState(
        turn=old.turn,
        background_since=old.background_since,
        switches=old.switches,
        recent_paths=old.recent_paths,
        contexts=old.contexts,
        notices=old.notices,
    )
    for call_id, call in old.running.items():
        state.running[call_id] = RunningCall(
            call.tool,
            started=call.started,
            is_read_only=call.is_read_only,
            is_opaque=call.is_opaque,
            writes=call.writes,
        )
    for root, watch in old.watches.items():
        if snapshot := store.decode(saved.read(f"{folder}/{watch.baseline}"), _Snapshot1):
            state.watches[root] = _watch_from_format_1(root, watch, snapshot, saved, folder)
    return state


def _watch_from_format_1(root: str, old: _Watch1, start: _Snapshot1, saved: Store, folder: str) -> WatchState:
    """Format 1 kept the tree from the turn's start, and which files were the agent's. Those give the originals."""
    state = WatchState(
        turn_began=old.turn_began,
        policy=old.policy,
        seen_policy=old.seen_policy,
        git_failure=old.git_failure,
        first_tips=start.tips,
        was_clean=False,
        weakenings=old.weakenings,
        approved_weakenings=old.approved_weakenings,
        approved_for_the_turn={digest(tuple(mark[:-1])) for mark in old.approved_findings},
        passed_runs=old.passed_runs,
    )
    own = {*old.own_files, *(mark[3] for mark in old.open)}
    repository = None if old.git_failure else Repository.around(root)
    committed = GitTree.of_commit(root, repository, start.head).read_many(own) if repository else {}
    work = Work(Snapshot(start.head, dict(start.stamps), dict(start.contents), start.ignored))
    for path in own:
        kept = start.carried.get(path) or start.contents.get(path)
        now = files.read(f"{root}/{path}")
        work.note_own(FileChange(path, restore(kept) if kept else committed.get(path), now))
        work.seen.stamps[path], work.seen.contents[path] = files.stamp(f"{root}/{path}"), keep(now)
        state.written[path] = Written(ctime_of(f"{root}/{path}"), digest_of(now))
    state.written_in_turn = {MAIN_AGENT: own}
    if repository:
        work.reflog_length = reflog_length(repository)
    state.snapshot, state.work = saved.write_part(folder, work.seen), saved.write_part(folder, work)
    return state
