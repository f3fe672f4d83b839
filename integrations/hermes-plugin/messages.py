"""Reading and extending chat messages, whose content is text or a list of parts."""

import re
from typing import Any

_INJECTED = re.compile(r"<mneme-decisions>.*?</mneme-decisions>", re.DOTALL)
_SUMMARY = "[CONTEXT COMPACTION"


def text_of(content: Any) -> str:
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "\n".join(text for text in texts if isinstance(text, str))


def injected(history: list[Any]) -> str:
    """The context of earlier turns that the model will be sent again."""
    users = (message for message in history if isinstance(message, dict) and message.get("role") == "user")
    sent = (text_of(message.get("api_content") or message.get("content")) for message in users)
    return "\n".join(block for text in sent for block in _INJECTED.findall(text))


def summary_in(request: dict[str, Any]) -> str:
    """The message in which a compaction has summed up the earlier turns, or ""."""
    sent = (message for message in request.get("messages") or request.get("input") or [] if isinstance(message, dict))
    texts = (text_of(message.get("content")) for message in sent if message.get("role") in ("user", "assistant"))
    return "\n".join(text for text in texts if _SUMMARY in text)


def with_context(request: dict[str, Any], context: str) -> dict[str, Any] | None:
    """A provider request with the context in its last multimodal prompt. None if it is there already."""
    key = "messages" if "messages" in request else "input"
    messages = list(request.get(key) or [])
    for index, message in reversed(list(enumerate(messages))):
        parts = message.get("content") if isinstance(message, dict) and message.get("role") == "user" else None
        if context in text_of(parts):
            break
        if isinstance(parts, list) and not any(part.get("type") == "tool_result" for part in parts):
            added = {"type": "text" if key == "messages" else "input_text", "text": context}
            messages[index] = {**message, "content": [*parts, added]}
            return {**request, key: messages}
    return None
