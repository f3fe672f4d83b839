"""The files that instruct agents. They state the bans, so rules about text leave them alone."""

import re

from mneme.model import Rule
from mneme.workspace import globs

_INSTRUCTIONS = re.compile(
    r"""(?:^|/)(?:
        (?:AGENTS?|CLAUDE|GEMINI|HERMES|QWEN)(?:\.local|\.override)?\.md
      | \.hermes\.md | \.cursorrules | \.windsurfrules | \.clinerules
      | \.github/(?:copilot-instructions\.md | instructions/.+)
      | (?:\.cursor/rules | \.claude/rules | \.windsurf/rules | \.clinerules)/.+
    )$""",
    re.VERBOSE | re.IGNORECASE,
)


def is_for_text_rule(rule: Rule, path: str) -> bool:
    """False for a file of instructions, unless a glob in the rule's scope names such files."""
    if not _INSTRUCTIONS.search(path):
        return True
    choices = (choice for glob in rule.include_paths for choice in globs.alternatives(glob))
    return any(_INSTRUCTIONS.search(choice) and globs.matches(choice, path) for choice in choices)
