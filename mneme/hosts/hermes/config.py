"""Editing the plugin lists in Hermes's config.yaml, leaving every other byte as it is."""

import re
from functools import lru_cache
from typing import Any

import yaml

from mneme.errors import MnemeError
from mneme.hosts.setup.launch import Launch

NAME = "mneme"
LAUNCH = Launch("hermes", variables=("HERMES_SAFE_MODE",), flags=("--safe-mode", "--ignore-user-config"))
_BOM = "\ufeff"
_BY_HAND = "Edit `plugins.enabled` in it by hand."


def load(text: str, path: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        raise MnemeError("the YAML is not valid", "Mend it first.", path=path, line=mark and mark.line + 1) from error
    if not _has_plugin_lists(config):
        raise MnemeError("`plugins` is not a mapping of lists", "Write `plugins: {enabled: [mneme]}`.", path=path)
    return dict(config)


def _has_plugin_lists(config: Any) -> bool:
    if not isinstance(config, dict):
        return False
    plugins = config.get("plugins") or {}
    return isinstance(plugins, dict) and all(
        isinstance(plugins.get(key) or [], list) for key in ("enabled", "disabled")
    )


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
    names = [name for name in listed(config, key) if name != NAME]
    if member:
        names.append(NAME)
    bom = _BOM if text.startswith(_BOM) else ""
    newline = "\r\n" if "\r\n" in text else "\n"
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
    node: Any = yaml.compose(text)
    if node is None or not (_entry(node, "plugins") or getattr(node, "flow_style", False)):
        ended = text if not text or text.endswith("\n") else text + newline
        return ended + newline.join(["plugins:", f"  {key}:", f"    - {NAME}", ""])

    # Go down as far as the file has the keys, and write the rest in flow style.
    missing = ["plugins", key]
    while missing and (entry := _entry(node, missing[0])):
        node, missing = entry[1], missing[1:]
    flow = f"[{NAME}]"
    for name in reversed(missing):
        flow = f"{{{name}: {flow}}}"
    start = node.start_mark.index
    comma = ", " if node.value else ""

    if isinstance(node, yaml.ScalarNode):  # Empty or null.
        space = "" if text[start - 1] == " " else " "
        return text[:start] + space + flow + text[node.end_mark.index :]
    if node.flow_style and missing:
        return _inserted(text, start + 1, flow[1:-1] + comma)
    if node.flow_style:
        return _inserted(text, node.value[-1].end_mark.index if node.value else start + 1, comma + NAME)
    if missing:
        return _inserted(text, start, flow[1:-1] + newline + " " * node.start_mark.column)
    line_end = re.compile(r"\r?\n|\Z").search(text, node.value[-1].end_mark.index)
    assert line_end
    first_line = text[text.rfind("\n", 0, node.value[0].start_mark.index) + 1 :]
    indent = first_line.partition("-")[0]
    return _inserted(text, line_end.start(), f"{newline}{indent}- {NAME}")


def _inserted(text: str, offset: int, piece: str) -> str:
    return text[:offset] + piece + text[offset:]


def _removed(text: str, key: str) -> str:
    plugins = _entry(yaml.compose(text), "plugins")
    entry = _entry(plugins[1], key) if plugins else None
    if entry is None:
        return text
    label, sequence = entry
    join = _join_in_flow if sequence.flow_style else _join_in_block
    for item in reversed(sequence.value):
        if item.value == NAME:
            text = join(text[: item.start_mark.index], text[item.end_mark.index :])
    is_now_empty = all(item.value == NAME for item in sequence.value)
    if is_now_empty and not sequence.flow_style:
        return _inserted(text, text.index(":", label.end_mark.index) + 1, " []")
    return text


def _join_in_flow(before: str, after: str) -> str:
    """Take away one of the commas beside the removed item."""
    if re.match(r"\s*,", after):
        return before + re.sub(r"^\s*, ?", "", after)
    return re.sub(r",[ \t]*\Z", "", before) + after


def _join_in_block(before: str, after: str) -> str:
    """Take away the removed item's line, or only its dash if a comment follows."""
    if re.match(r"[ \t]*#", after):
        return re.sub(r"-\s*\Z", "", before) + after.lstrip()
    return re.sub(r"\r?\n[ \t]*-\s*\Z", "", before) + after
