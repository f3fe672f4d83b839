"""The table of cmdlets that are known. One more is a handler and a row."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mneme.predict.powershell import files
from mneme.predict.powershell.parameters import Call
from mneme.predict.powershell.values import Value, texts_of
from mneme.workspace.platforms import IS_WINDOWS


class Cmdlet(NamedTuple):
    name: str
    parameters: str  # As `parameters.bind` takes them.
    handler: Callable[[Call], Value]
    writes: bool = True
    like: str = ""  # The Unix command that does the same, so that a rule about that holds here too.


def _write_output(call: Call) -> Value:
    return call.value_or_input("InputObject")


_PATHS = "Path# LiteralPath|PSPath|LP="
_CONTENT = f"{_PATHS} Value# Encoding= NoNewline Force PassThru"
_TABLE = (
    Cmdlet("Set-Content", _CONTENT, files.set_content),
    Cmdlet("Add-Content", _CONTENT, files.set_content),
    Cmdlet("Clear-Content", f"{_PATHS} Force", files.clear_content),
    Cmdlet(
        "Out-File",
        "FilePath|Path# LiteralPath= Encoding# InputObject= Width= Append NoNewline NoClobber Force",
        files.out_file,
    ),
    Cmdlet("Tee-Object", "FilePath|Path# LiteralPath= Encoding= InputObject= Append", files.out_file),
    Cmdlet("New-Item", "Path# Name= ItemType|Type= Value|Target= Force", files.new_item),
    Cmdlet("mkdir", "Path# Name= Force", files.new_item),
    Cmdlet("Copy-Item", f"{_PATHS} Destination# Recurse Force", files.copy_item, like="cp"),
    Cmdlet("Move-Item", f"{_PATHS} Destination# Force", files.move_item, like="mv"),
    Cmdlet("Rename-Item", f"{_PATHS} NewName# Force", files.rename_item),
    Cmdlet("Remove-Item", f"{_PATHS} Recurse Force", files.remove_item, like="rm"),
    Cmdlet(
        "Get-Content",
        f"{_PATHS} TotalCount|First|Head= Tail|Last= Encoding= Raw Force Wait",
        files.get_content,
        writes=False,
    ),
    Cmdlet(
        "Select-String",
        f"Pattern# {_PATHS} Context= Encoding= SimpleMatch CaseSensitive AllMatches NotMatch List Quiet Raw",
        files.select_string,
        writes=False,
    ),
    Cmdlet("Test-Path", f"{_PATHS} PathType=", files.test_path, writes=False),
    Cmdlet("Join-Path", "Path# ChildPath# AdditionalChildPath*", files.join_path, writes=False),
    Cmdlet("Set-Location", _PATHS, files.set_location),
    Cmdlet("Push-Location", _PATHS, files.set_location),
    Cmdlet("Pop-Location", "", files.set_location),
    Cmdlet("Write-Output", "InputObject*", _write_output, writes=False),
)
_CMDLETS = {cmdlet.name.lower(): cmdlet for cmdlet in _TABLE if IS_WINDOWS or cmdlet.name != "mkdir"}

_ALIASES_EVERYWHERE = {
    "Clear-Content": "clc",
    "Copy-Item": "copy cpi",
    "ForEach-Object": "% foreach",
    "Format-List": "fl",
    "Format-Table": "ft",
    "Get-ChildItem": "dir gci",
    "Get-Command": "gcm",
    "Get-Content": "gc type",
    "Get-Item": "gi",
    "Get-Location": "gl pwd",
    "Group-Object": "group",
    "Invoke-Expression": "iex",
    "Measure-Object": "measure",
    "mkdir": "md",
    "Move-Item": "mi move",
    "New-Item": "ni",
    "Pop-Location": "popd",
    "Push-Location": "pushd",
    "Remove-Item": "del erase rd ri",
    "Rename-Item": "ren rni",
    "Select-Object": "select",
    "Select-String": "sls",
    "Set-Location": "cd chdir sl",
    "Start-Process": "saps",
    "Where-Object": "? where",
    "Write-Output": "echo",
}
# Elsewhere these names are left to the system's own programs.
_ALIASES_ON_WINDOWS = {
    "Add-Content": "ac",
    "Copy-Item": "cp",
    "Get-ChildItem": "ls",
    "Get-Content": "cat",
    "Move-Item": "mv",
    "Remove-Item": "rm rmdir",
    "Sort-Object": "sort",
    "Start-Process": "start",
    "Start-Sleep": "sleep",
    "Tee-Object": "tee",
    "Write-Output": "write",
}
_ALIAS_TABLES = (_ALIASES_EVERYWHERE, _ALIASES_ON_WINDOWS) if IS_WINDOWS else (_ALIASES_EVERYWHERE,)
_ALIASES = {alias: name for table in _ALIAS_TABLES for name, aliases in table.items() for alias in aliases.split()}

_PRINTS_NOTHING = re.compile(
    r"(?i)out-(null|host)|write-(host|verbose|debug|warning|progress)|start-sleep|set-strict\w+"
)
_ONLY_READS = re.compile(
    r"(?i)(get|test|select|where|sort|measure|format|group|compare|resolve|split|convertto|convertfrom)-\w+"
    r"|foreach-object|out-string|write-error"
)


def full_name(typed: str) -> str:
    name = _ALIASES.get(typed.lower(), typed)
    return _CMDLETS[name.lower()].name if name.lower() in _CMDLETS else name


def named(name: str) -> Cmdlet | None:
    return _CMDLETS.get(name.lower())


def prints_nothing(name: str) -> bool:
    return _PRINTS_NOTHING.fullmatch(name) is not None


def only_reads(name: str) -> bool:
    return _ONLY_READS.fullmatch(name) is not None


def spellings(cmdlet: Cmdlet, given: dict[str, Value]) -> tuple[tuple[str, ...], ...]:
    """A call with its parameters' full names, and as a Unix shell would have it."""
    switches = [name for name, value in given.items() if value is True]
    operands = [text for name in ("Path", "LiteralPath", "Destination") for text in texts_of(given.get(name))]
    in_full = (cmdlet.name, *(f"-{name}" for name in switches), *operands)
    flags = [f"-{name[0].lower()}" for name in switches if name in ("Recurse", "Force")]
    for_unix = (cmdlet.like, *flags, *(operand.replace("\\", "/") for operand in operands))
    return (in_full, for_unix) if cmdlet.like else (in_full,)
