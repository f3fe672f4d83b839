"""The frozen values that every layer shares."""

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
    "Opaque",
    "PartialText",
    "PolicyChange",
    "Problem",
    "Report",
    "Rule",
    "Severity",
    "Status",
    "Unevaluated",
    "Unreadable",
    "Verdict",
    "Waived",
    "final_contents",
    "id_key",
]
