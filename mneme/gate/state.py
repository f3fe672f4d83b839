"""All that the gate remembers of a conversation, as plain data that is saved between events."""

from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import Struct

from mneme.gate.storage.journal import Entry
from mneme.model import PolicyChange

FORMAT = 2


class Author(StrEnum):
    """Who made a change to a file."""

    AGENT = "agent"
    OTHERS = "others"  # A person, git, or another conversation.
    UNSURE = "unsure"  # It may have been work that the agent left running.


class RequiredRun(Struct):
    """A call's run of a command that some rule requires."""

    rule: str
    decides_status: bool  # The call succeeds only if this run does.
    is_certain: bool
    guards_a_commit: bool  # So it has succeeded if HEAD moves.
    written_after: list[str]
    unknown_writes_after: bool
    is_alone: bool = False  # Nothing else in the call can fail, so the call fails only if this run does.
    folders: list[str] = []  # It counts for the files below these.
    flaw: str = ""  # Why it counts for none, as a clause.


class Consent(Struct):
    """What a person has agreed to in one project, if the call runs."""

    seals: list[str] = []  # To be kept with the checkout.
    for_the_turn: list[str] = []  # The findings that the agent may go on changing until the turn ends.
    weakenings: list[PolicyChange] = []
    asked: list[Entry] = []  # If the host puts the question, what it is about, for the journal.
    request: str = ""  # The id under which `mneme allow` lists that question too.


class RunningCall(Struct):
    """A call that the gate has let through or asked about, and has not seen end. Its paths are absolute."""

    tool: str = ""
    agent: str = ""
    started: int = 0  # In nanoseconds since the epoch, as a file's times are.
    is_read_only: bool = False
    is_opaque: bool = True  # It may write files that were not predicted.
    unnamed_writes: Author = Author.AGENT  # If so, whose they are.
    reverts: bool = False
    is_overtaken: bool = False  # Its agent has begun another call, so it may have been interrupted.
    writes: list[str] = []
    reads: list[str] = []
    skill: str = ""
    judged_messages: list[str] = []  # The keys of the findings in its commit messages, which are no news afterwards.
    others_writes: list[str] = []  # What other calls have written while it ran.
    consents: dict[str, Consent] = {}  # By the project's root.
    required_runs: dict[str, list[RequiredRun]] = {}  # By the project's root.
    warning: str = ""  # What the model is to be told once the call has run.

    @property
    def is_asked(self) -> bool:
        return any(consent.asked for consent in self.consents.values())


class Written(Struct, array_like=True):
    """A file as the agent last left it."""

    ctime: int
    digest: str


class Untested(NamedTuple):
    """A version of a file that some required command has not passed on."""

    digest: str
    passed_rules: list[str]


class Told(Struct):
    """What one agent has heard about one project."""

    findings: set[str] = set()
    weakenings: list[PolicyChange] = []
    files: list[str] = []  # Those whose rules it has been given.
    read: list[str] = []  # The files that it has seen, and the skills that it has used, while a rule requires any.


class WatchState(Struct):
    """One conversation's view of one project. Its paths are from the project's root."""

    turn_began: int = 0
    snapshot: str = ""  # The id of the saved working tree from when the turn began.
    work: str = ""  # The id of what is saved of the changes since.
    policy: str = ""  # The id of the saved policy that is in force.
    seen_policy: str = ""  # The id of the saved policy that the disk had when it was last read.
    git_failure: str = ""
    first_tips: list[str] | None = None  # The commits that the branches were at when the conversation began.

    written: dict[str, Written] = {}  # Every file that the agent has changed in this conversation.
    written_in_turn: dict[str, set[str]] = {}  # By agent.
    was_clean: bool = True  # The last look found nothing, and the agent has changed nothing since.
    doubts: list[str] = []  # The findings that may be its background work's, of which the model has yet to be told.

    weakenings: list[PolicyChange] = []
    approved_weakenings: list[PolicyChange] = []  # Those that the policy in force may follow.
    approved_for_the_turn: set[str] = set()
    refused: dict[str, int] = {}  # The seal of each finding that has stopped a commit or ended a turn, and the turn.
    waiting_for_a_person: set[str] = set()  # The seals that the agent was told in this turn to have allowed.
    reported: set[str] = set()  # Those that stood at the end of the last turn.
    # For each rule that requires a command, the digests of the versions of each file that it has passed on.
    passed_runs: dict[str, dict[str, list[str]]] = {}
    # The rules whose last run was in a call that failed, and whether that was surely the run's own failure.
    failed_runs: dict[str, bool] = {}
    told_of_runs: set[str] = set()  # Why some did not count, as the agent has been told since the last that passed.
    journalled: set[str] = set()  # The findings of the last look.
    told: dict[str, Told] = {}  # By agent.


class ConversationState(Struct):
    format: int = FORMAT
    turn: int = 0
    watches: dict[str, WatchState] = {}  # By the project's root.
    running: dict[str, RunningCall] = {}  # By the call's id.
    background_since: int | None = None  # Set while work that the agent left running may still write.
    held_for: dict[str, list[list[str]]] = {}  # By agent, the findings of each time that it was held in this turn.
    switches: dict[str, list[str]] = {}  # Their positions when the turn began, or a change was last approved.
    told_switches: list[PolicyChange] = []
    recent_paths: list[str] = []
    contexts: dict[str, str] = {}  # By agent, the decisions and rules that it has been sent.
    notices: dict[str, int | None] = {}  # Each that was given, with the last turn in which it held. None is for good.


def keep_latest(table: dict[str, Any], size: int) -> None:
    for key in list(table)[:-size]:
        del table[key]
