"""Editing the plugin lists in Hermes's config.yaml, leaving every other byte as it is."""

import re
from functools import lru_cache
from typing import Any

import yaml

from mneme.errors import MnemeError

NAME = "mneme"
_BY_HAND = "Edit `plugins.enabled` in it by hand."


def load(text: str, path: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        raise MnemeError("the YAML is not valid", "Mend it first.", path=path, line=mark and mark.line + 1) from error
    plugins = (config.get("plugins") or {}) if isinstance(config, dict) else None
    if not isinstance(plugins, dict) or not all(
        isinstance(plugins.get(k) or [], list) for k in ("enabled", "disabled")
    ):
        raise MnemeError("`plugins` is not a mapping of lists", "Write `plugins: {enabled: [mneme]}`.", path=path)
    return dict(config)


def listed(config: dict[str, Any], key: str) -> list[Any]:
    return list((config.get("plugins") or {}).get(key) or [])


@lru_cache(maxsize=4)
def is_enabled_by(text: str) -> bool:
    try:
        config = load(text, "")
    except MnemeError:
        return False
    return NAME in listed(config, "enabled") and NAME not in listed(config, "disabled")


def with_membership(text: str, path: str, key: str, member: bool) -> str:
    """The text, with mneme in or out of `plugins.<key>`."""
    config = load(text, path)
    if (NAME in listed(config, key)) == member:
        return text
    names = [name for name in listed(config, key) if name != NAME] + [NAME] * member
    bom, newline = "\ufeff" * text.startswith("\ufeff"), "\r\n" if "\r\n" in text else "\n"
    body = text.removeprefix(bom)
    edited = _added(body, key, newline) if member else _removed(body, key)
    expected = {**config, "plugins": {**(config.get("plugins") or {}), key: names}}
    try:
        is_right = yaml.safe_load(edited) == expected
    except yaml.YAMLError:
        is_right = False
    if not is_right:
        raise MnemeError("its layout cannot be edited safely", _BY_HAND, path=path)
    return bom + edited


def _entry(mapping: Any, name: str) -> Any:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    return next(((key, value) for key, value in reversed(pairs) if key.value == name), None)


def _added(text: str, key: str, newline: str) -> str:
    def spliced(start: int, end: int, piece: str) -> str:
        return text[:start] + piece + text[end:]

    node: Any = yaml.compose(text)
    missing = ["plugins", key]
    if node is None or (not _entry(node, "plugins") and not getattr(node, "flow_style", False)):
        return text + newline * (text[-1:] not in "\n") + newline.join(["plugins:", f"  {key}:", f"    - {NAME}", ""])
    while missing and (entry := _entry(node, missing[0])):
        node, missing = entry[1], missing[1:]
    flow = f"[{NAME}]"
    for name in reversed(missing):
        flow = f"{{{name}: {flow}}}"
    start = node.start_mark.index
    if isinstance(node, yaml.ScalarNode):  # Empty or null.
        return spliced(start, node.end_mark.index, " " * (text[start - 1] != " ") + flow)
    if node.flow_style and missing:
        return spliced(start + 1, start + 1, flow[1:-1] + ", " * bool(node.value))
    if node.flow_style:
        after = node.value[-1].end_mark.index if node.value else start + 1
        return spliced(after, after, ", " * bool(node.value) + NAME)
    if missing:
        return spliced(start, start, flow[1:-1] + newline + " " * node.start_mark.column)
    line_end = re.compile(r"\r?\n|\Z").search(text, node.value[-1].end_mark.index)
    assert line_end
    first_line = text[text.rfind("\n", 0, node.value[0].start_mark.index) + 1 :]
    return spliced(line_end.start(), line_end.start(), f"{newline}{first_line.partition('-')[0]}- {NAME}")


def _removed(text: str, key: str) -> str:
    plugins = _entry(yaml.compose(text), "plugins")
    if not (entry := plugins and _entry(plugins[1], key)):
        return text
    label, sequence = entry
    for item in reversed([item for item in sequence.value if item.value == NAME]):
        before, after = text[: item.start_mark.index], text[item.end_mark.index :]
        if not sequence.flow_style:
            comment = re.match(r"[ \t]*#", after)
            text = (
                re.sub(r"-\s*\Z", "", before) + after.lstrip()
                if comment
                else re.sub(r"\r?\n[ \t]*-\s*\Z", "", before) + after
            )
        elif re.match(r"\s*,", after):
            text = before + re.sub(r"^\s*, ?", "", after)
        else:
            text = re.sub(r",[ \t]*\Z", "", before) + after
    if not sequence.flow_style and all(item.value == NAME for item in sequence.value):
        colon = text.index(":", label.end_mark.index) + 1
        text = f"{text[:colon]} []{text[colon:]}"
    return text
