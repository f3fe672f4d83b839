"""A settings file as typed values. Whatever is wrong with it is raised as a MnemeError."""

from typing import Any, TypeVar

import msgspec
import tomli

from mneme.errors import MnemeError
from mneme.languages import jsonc
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

T = TypeVar("T")


def toml(file: TextFile) -> dict[str, Any]:
    try:
        return tomli.loads(file.text)
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise MnemeError(f"it is not valid TOML ({error})", path=file.path) from error


def json(file: TextFile, tree: Tree) -> dict[str, Any]:
    """A JSON object, which may have comments."""
    value = jsonc.read(tree, file.path)
    if value is None:
        raise MnemeError("it is not valid JSON", path=file.path)
    return value


def yaml(file: TextFile) -> dict[str, Any]:
    import yaml

    try:
        return table_at(yaml.load(file.text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except (yaml.YAMLError, ValueError) as error:
        raise MnemeError(f"it is not valid YAML ({getattr(error, 'problem', error)})", path=file.path) from error


def table_at(settings: object, *keys: str) -> dict[str, Any]:
    """The table under these keys, or an empty one."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}


def shaped(value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        if "Computed" in str(error):
            raise MnemeError("a value is worked out when the settings run, and mneme runs none") from error
        raise MnemeError(f"a setting is not as its tool documents it ({error})") from error


def listed(value: T | list[T] | None) -> list[T]:
    """A setting that is one entry or a list of them."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def texts(value: object) -> list[str]:
    return shaped(listed(value), list[str])
