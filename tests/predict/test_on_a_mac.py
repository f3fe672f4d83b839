"""BSD's commands, as their manuals describe them. Where sed's two kinds agree, GNU sed checks the result."""

import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mneme.errors import CannotTell
from mneme.model import PartialText
from mneme.predict.budget import Budget
from mneme.predict.shell import predict_command
from mneme.predict.shell.sed import editing, script
from tests.support.projects import Folder

TEXT = "one\ntwo\nthree\n"


@pytest.fixture
def mac(folder, tmp_path, monkeypatch):
    """A project on a system whose only sed, like BSD's, has no `--version`."""
    programs = Folder(tmp_path / "bin").write({"sed": "#!/bin/sh\necho 'sed: illegal option -- -' >&2; exit 1\n"})
    programs.sh("chmod +x sed")
    monkeypatch.setenv("PATH", str(programs.root), prepend=os.pathsep)
    for module in ("shell", "shell.handlers", "shell.handlers.runners"):
        monkeypatch.setattr(f"mneme.predict.{module}.IS_MAC", True)
    return folder.write({"a": TEXT, "d/b": "b\n", "e/c": "c\n", "unended": "one"})


def predicted(command, folder):
    prediction = predict_command(command, str(folder.root), "/")
    return {os.path.relpath(change.path, folder.root): change.after for change in prediction.changes}, prediction


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sed -i '' s/one/1/ a", {"a": "1\ntwo\nthree\n"}),
        ("sed -i '' -e /two/d -e '$s/e*$/!/' a", {"a": "one\nthr!\n"}),
        ("sed -E -i '' 's/(t)(w|h)/\\2\\1/' a", {"a": "one\nwto\nhtree\n"}),
        ("sed -i .bak 2,3d a", {"a": "one\n", "a.bak": TEXT}),
        ("sed s/one/1/ -i '' a", {}),
        ("sed -i.bak 2,3d a", {"a": "one\n", "a.bak": TEXT}),
        ("sed -i -e 2,3d a", {"a": "one\n", "a-e": TEXT}),
        ("sed -i '' '1i\\\nzero\n' a", {"a": "zero\n" + TEXT}),
        ("sed -i '' $'s/one/0\\\\\\n1/' a", {"a": "0\n1\ntwo\nthree\n"}),
        ("sed -n '/two/,${p;}' a > n", {"n": "two\nthree\n"}),
        ("sed -i '' s/one/1/ unended", {"unended": PartialText(("1", ""))}),
        ("echo 'a\\nb' > n", {"n": PartialText(("a", "b\n"))}),
        ("cp -R d e; head -n 1 a > n; rm -f a", {"e/d/b": "b\n", "n": "one\n", "a": None}),
    ],
)
def test_what_is_known(command, expected, mac):
    assert predicted(command, mac)[0] == expected


@pytest.mark.parametrize(
    "command",
    [
        "sed -i s/one/1/ a",
        "sed --in-place s/one/1/ a",
        "sed -i '' 's/one/0\\n1/' a",
        "sed -i '' 's/o\\+/0/' a",
        "sed -i '' 's/\\bone/0/' a",
        "sed -i '' '1i zero' a",
        "sed -n 'w n' a",
        "cp -R d/ e",
        "cp -t e a",
        "mv --force a n",
        "rm d -r",
        "head -n -1 a > n",
        "seq 2 1 > n",
    ],
)
def test_what_differs_and_is_not_known_is_unevaluated(command, mac):
    versions, prediction = predicted(command, mac)
    assert versions or prediction.unevaluated
    assert all(version == PartialText(("", "")) for version in versions.values())


ADDRESSES = ["", "", "1", "$", "2,3", "3,1", "/a/", "/a/,/b/", "2,/a/", "/b/,3", "/^$/!", "2,$!"]
ATOMS = [
    "a",
    "b",
    "A",
    ".",
    "*",
    "^",
    "$",
    "[ab]",
    "[^a]",
    "[]a]",
    "[[:space:]]",
    "\\.",
    "\\/",
    "(",
    ")",
    "|",
    "+",
    "?",
]
ATOMS += ["\\(a\\)", "(a|ab)", "\\{2\\}", "{2}", "\\+", "\\|", "\\s", "\\b"]
substitutions = st.builds(
    "s/{}/{}/{}".format,
    st.lists(st.sampled_from(ATOMS), min_size=1, max_size=3).map("".join),
    st.sampled_from(["", "x", "[&]", "\\1", "\\&\\/\\\\", "x\\ny"]),
    st.sampled_from(["", "g", "p", "Ig"]),
)
actions = substitutions | st.sampled_from(["d", "p", "{p;d;}", "a\\\nx", "i\\\nx\\\ny", "c\\\nx", "a x\\ny", "i\\  x"])
scripts = st.lists(st.builds(str.__add__, st.sampled_from(ADDRESSES), actions), min_size=1, max_size=2).map("\n".join)


@given(scripts, st.booleans(), st.booleans())
def test_a_script_that_is_followed_does_what_gnu_sed_does(code, is_extended, is_quiet):
    text = "ab a\n\nbaab.(a|b)+\n*a/A^$\nb\n"
    try:
        result = editing.edited(script.parse(code, is_extended, is_gnu=True), is_quiet, Budget(60), text)
    except CannotTell:
        return
    flags = ["-E"] * is_extended + ["-n"] * is_quiet
    done = subprocess.run(["sed", *flags, code], input=text, capture_output=True, text=True)
    if done.returncode == 0:
        assert result == done.stdout
