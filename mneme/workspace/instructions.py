"""Which files instruct agents."""

import re

_INSTRUCTIONS = re.compile(
    r"""(?:^|/)(?:
        (?:AGENTS?|CLAUDE|GEMINI|HERMES|QWEN)(?:\.local|\.override)?\.md
      | \.hermes\.md | copilot-instructions\.md | \.(?:cursor|windsurf|cline)rules
      | (?:\.github/instructions | \.(?:cursor|claude|windsurf)/rules | \.clinerules)/.+
      | \.\w+/rules/.+\.mdc?
    )$""",
    re.VERBOSE | re.IGNORECASE,
)


def is_instruction_file(path: str) -> bool:
    return _INSTRUCTIONS.search(path) is not None
