"""A long command says on a terminal how far it has got, and clears that line when it is done."""

import os
import subprocess

import pytest

LAYERS = "REQUIRE_LAYERS: {value: [web, db], indirect: true}"


def decision(status, rule):
    return f"# A rule\n\nStatus: {status}\n\n## Constraints\n\n```mneme\n- {rule}\n```\n"


def on_a_terminal(*arguments):
    """What the command writes to its standard error. Any question is skipped."""
    screen, terminal = os.openpty()
    os.write(screen, b"s\n")
    subprocess.run(["mneme", *arguments], stdin=terminal, stdout=subprocess.DEVNULL, stderr=terminal)
    os.write(terminal, b"the end")
    shown = b""
    while not shown.endswith(b"the end"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    return shown.decode().removesuffix("the end")


@pytest.mark.parametrize("command", ["try", "accept"])
def test_a_trial_counts_files_and_then_commits(folder, command):
    folder.commit({"a.py": ""})
    folder.commit({"b.py": "", "adrs/0001-rule.md": decision("proposed", "FORBID_CALL: eval")})
    shown = on_a_terminal(command)
    assert shown.index("trying 0/2 files") < shown.index("trying 1/2 commits")
    assert shown.endswith("\r\x1b[K")


def test_a_first_audit_counts_the_files_that_it_indexes(folder):
    sources = {f"web/m{number}.py": f"import db.m{number}\n" for number in range(150)}
    folder.commit({"adrs/0001-rule.md": decision("accepted", LAYERS), "db/m0.py": "", **sources})
    assert "checking 100/151 files" in on_a_terminal("check", "--all")
