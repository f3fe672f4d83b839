"""All that the gate remembers of a conversation, as plain data that is saved between events."""

from typing import Any

from msgspec import Struct, field

from mneme.gate.marks import Mark
from mneme.model import PolicyChange

FORMAT = 1


class RequiredRun(Struct):
    """A call's run of a command that some rule requires."""

    rule: str
    decides_status: bool  # The call succeeds only if this run does.
    is_certain: bool
    guards_a_commit: bool  # So it has succeeded if HEAD moves.
    written_after: list[str]
    unknown_writes_after: bool


class RunningCall(Struct):
    """A call that the gate has let through or asked about, and has not seen end. Its paths are absolute."""

    tool: str = ""
    started: int = 0  # In nanoseconds since the epoch, as a file's times are.
    is_read_only: bool = False
    is_opaque: bool = True  # It may write files that were not predicted.
    writes: list[str] = []
    passed_writes: list[str] = []  # Those that were wholly checked beforehand, and had no finding.
    reads: list[str] = []
    others_writes: list[str] = []  # What other calls have written while it ran.
    asked_weakenings: list[PolicyChange] = []
    asked_findings: dict[str, list[Mark]] = {}  # Each project that had a question has an entry, by its root.
    required_runs: dict[str, list[RequiredRun]] = {}  # By the project's root.
    warning: str = ""  # In warn mode, what the model is to be told of the command.


class FileVersion(Struct, array_like=True):
    """A changed file as the last look saw it."""

    ctime: int
    by_other_conversation: bool = False


class GitState(Struct):
    """Where git may have brought content from, since the last look."""

    seen_head: str | None = None
    seen_stash_log: str = ""
    named: list[str] = []  # The revisions that commands have named.
    reverted: list[str] = []


class Told(Struct):
    """What one agent has heard about one project."""

    findings: list[Mark] = []
    weakenings: list[PolicyChange] = []
    files: list[str] = []  # Those whose rules it has been given.
    rules: list[str] = []


class WatchState(Struct):
    """One conversation's view of one project. Its paths are from the project's root."""

    turn_began: int = 0
    baseline: str = ""  # The id of a saved snapshot.
    policy: str = ""  # The id of the saved policy that is in force.
    seen_policy: str = ""  # The id of the saved policy that the disk had when it was last read.
    git_failure: str = ""
    git: GitState = field(default_factory=GitState)

    head: str | None = None  # At the last look.
    changed: dict[str, FileVersion] = {}
    has_edited_old_files: bool = False
    own_files: set[str] = set()  # The changed files that this conversation has had a hand in.
    moves: dict[str, str] = {}  # For a file that was seen to move, where it was when the turn began.

    open: list[Mark] = []
    excused: list[Mark] = []  # New since the baseline, but a person's or git's doing.
    mended_excuses: list[Mark] = []  # Excused findings that have left the working tree, but may be in HEAD.
    stashed: list[Mark] = []  # What was open when the agent made a stash, and is its own again if that comes back.
    has_work_to_settle: bool = False  # Its files have changed since the rules that wait for the end were last judged.
    flagged: set[str] = set()  # Files that have had an open finding, and may still have it in the index or in HEAD.
    weakenings: list[PolicyChange] = []
    approved_weakenings: list[PolicyChange] = []
    approved_findings: list[Mark] = []
    # For each rule that requires a command, the digests of the versions of each file that it has passed on.
    passed_runs: dict[str, dict[str, list[str]]] = {}
    told: dict[str, Told] = {}  # By agent.


class ConversationState(Struct):
    format: int = FORMAT
    turn: int = 0
    watches: dict[str, WatchState] = {}  # By the project's root.
    running: dict[str, RunningCall] = {}  # By the call's id.
    background_since: int | None = None  # Set while work that the agent left running may still write.
    holds: dict[str, int] = {}  # How often each agent has been sent back in this turn.
    switches: dict[str, list[str]] = {}  # Their positions when the turn began, or a change was last approved.
    told_switches: list[PolicyChange] = []
    recent_paths: list[str] = []
    contexts: dict[str, str] = {}  # By agent, the decisions that it has been sent.
    notices: dict[str, int | None] = {}  # Each that was given, with the last turn in which it held. None is for good.


def keep_latest(table: dict[str, Any], size: int) -> None:
    for key in list(table)[:-size]:
        del table[key]
