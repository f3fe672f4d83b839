"""The frozen values that every layer shares."""

from mneme.model.call import Message, Part, Read, ToolUse
from mneme.model.command import UNKNOWN, Command
from mneme.model.content import Binary, Content, FileChange, Link, Opaque, PartialText, Unreadable, final_contents
from mneme.model.decision import Decision, Problem, Rule, Severity, Status, id_key
from mneme.model.report import COMMAND_PATH, Finding, PolicyChange, Report, Unevaluated, Verdict, Waived

__all__ = [
    "COMMAND_PATH",
    "UNKNOWN",
    "Binary",
    "Command",
    "Content",
    "Decision",
    "FileChange",
    "Finding",
    "Link",
    "Message",
    "Opaque",
    "Part",
    "PartialText",
    "PolicyChange",
    "Problem",
    "Read",
    "Report",
    "Rule",
    "Severity",
    "Status",
    "ToolUse",
    "Unevaluated",
    "Unreadable",
    "Verdict",
    "Waived",
    "final_contents",
    "id_key",
]
