"""What a host tells the gate, and what the gate answers. Nothing here is particular to one host."""

from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from mneme.predict.prediction import Prediction
from mneme.workspace.instructions import NO_LOADING, Loading

MAIN_AGENT = "main"


@dataclass(frozen=True)
class Origin:
    """Where an event comes from."""

    conversation: str  # Unique among all hosts. A sub-agent has its parent's.
    cwd: str  # Absolute, with links resolved.
    agent: str = MAIN_AGENT  # Who reads the answer. Empty for a call from a script, whose result no model sees.
    mode: str = ""  # MNEME_HOOK_MODE, as the host's environment has it.


@dataclass(frozen=True)
class PromptSubmitted:
    origin: Origin
    prompt: str
    # False for a sub-agent's task, a notification, or a held turn that comes round again.
    begins_turn: bool = True
    # The earlier context that the model is still sent. With None, the gate goes by what it has told.
    history: str | None = None


@dataclass(frozen=True)
class CallStarting:
    origin: Origin
    call_id: str  # The same again when the call ends.
    tool: str
    prediction: Prediction
    can_ask: bool = False  # Only if the host would put the question to a person, or refuse the call.
    loading: Loading = NO_LOADING  # The instructions that the host gives its model unasked.
    leaves_work_running: bool = False
    has_background_work: bool | None = None  # Whether earlier work still runs, if the host can tell.
    caveat: str = ""  # For the person, once in a conversation: what the gate cannot see of calls such as this.


@dataclass(frozen=True)
class CallEnded:
    origin: Origin
    call_id: str
    tool: str
    may_write: bool = True  # For a call that was not seen to start.
    succeeded: bool | None = None  # None where the host does not report a command's exit status.
    leaves_work_running: bool = False  # The host has moved the command to the background.


@dataclass(frozen=True)
class CallRefused:
    """A call that the gate let through, or asked about, will not run after all."""

    origin: Origin
    call_id: str


@dataclass(frozen=True)
class CallUnchecked:
    """The host knows that the gate cannot see what a call does."""

    origin: Origin
    call_id: str
    tool: str
    reason: str
    remedy: str


@dataclass(frozen=True)
class TurnEnding:
    """The agent wants to stop. The gate holds the turn if it can and must, and otherwise reports to the user."""

    origin: Origin
    can_hold: bool = True
    reports: bool = True  # False for a sub-agent, and where the host will send this event again to report.
    has_background_work: bool | None = None


@dataclass(frozen=True)
class ContextCleared:
    """The model has lost what it was told, as after compaction."""

    origin: Origin


@dataclass(frozen=True)
class ConversationEnded:
    """It will not be resumed, so its saved state can go."""

    origin: Origin


Event: TypeAlias = (
    PromptSubmitted
    | CallStarting
    | CallEnded
    | CallRefused
    | CallUnchecked
    | TurnEnding
    | ContextCleared
    | ConversationEnded
)


class Action(Enum):
    ALLOW = "allow"
    DENY = "deny"
    ASK = "ask"
    HOLD = "hold"


@dataclass(frozen=True)
class Outcome:
    action: Action = Action.ALLOW
    message: str = ""  # For the model: the reason, or context. With ASK it is the question for the person.
    report: str = ""  # For the user, at the end of a turn: what is still open.
    notices: tuple[str, ...] = ()  # For the user: what went unchecked, and how to mend it.
    guidance: str = ""  # For the model: the rules of a file that it has just met for the first time.

    @property
    def for_model(self) -> str:
        return "\n\n".join(text for text in (self.message, self.guidance) if text)
