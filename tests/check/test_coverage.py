"""What is called checked or enforced, and which files are read as decisions."""

import pytest

from tests.support.projects import ADR_PATH, adr

UTF_16 = "requests\n".encode("utf-16")


def test_a_text_file_in_utf_16_is_a_fault_only_if_packages_are_taken_from_it(folder, mneme):
    folder.commit({ADR_PATH: adr("FORBID_DEPENDENCY: requests")}).write({"notes.txt": UTF_16})
    assert mneme("check").code == 0
    folder.write({"requirements.txt": "-r notes.txt\n"})
    assert mneme("check").code == 3


def test_prose_does_not_make_a_rule_about_code_enforced(folder, mneme):
    folder.commit({ADR_PATH: adr("FORBID_DEPENDENCY: httpoison"), "lib/a.ex": "", "notes.txt": "", "LICENSE": ""})
    assert "reads 0 of 1 file" in mneme("lint").out


@pytest.mark.parametrize("name", ["DESCRIPTION", "Project.toml", "package.yaml", "WORKSPACE", "build.mill"])
def test_a_manifest_with_no_reader_is_not_checked(folder, mneme, name):
    folder.commit({ADR_PATH: adr("FORBID_DEPENDENCY: requests")}).write({name: "requests\n"})
    assert [gap["path"] for gap in mneme("check", "--json").json["unevaluated"]] == [name]


@pytest.mark.parametrize("name", ["0002-readme.md", "0002-index.md", "ADR-002-README.md"])
def test_a_record_may_be_named_like_an_index(folder, mneme, name):
    folder.commit({f"adrs/{name}": adr("FORBID_CALL: eval"), "adrs/0003-index.md": "# Index\n\n- One\n"})
    folder.write({"a.py": "eval(x)\n"})
    assert (mneme("check", "--json").places, len(mneme("list", "--all", "--json").json)) == (["a.py:1"], 1)


@pytest.mark.parametrize(
    ("name", "is_told"),
    [
        ("decisions.md", True),
        ("0002-x.txt", True),
        ("0002-template.md", True),
        ("a/b/c/d/e/0002-x.md", True),
        ("template.md", False),
        ("0000-template.md", False),
    ],
)
def test_lint_tells_of_rules_in_a_file_that_is_skipped(folder, mneme, name, is_told):
    folder.commit({ADR_PATH: adr("FORBID_CALL: eval"), f"adrs/{name}": adr("FORBID_CALL: exec")})
    assert (f"adrs/{name}: it has rules, but is not read" in mneme("lint").out) == is_told


def test_lint_counts_as_read_what_check_reads(folder, mneme):
    notebook = '{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}'
    read = {"a.py": "", "bin/tool": "#!/usr/bin/env python\n", "Rakefile": ""}
    unread = {"a.haml": "", "a.ipynb": notebook, "b.py": UTF_16, "bin/old": "#!/usr/bin/perl\n", "a.ts": "eval(a b {"}
    passed_over = {"LICENSE": "", "a.md": "", "a.unheard": b"\0\1", "bin/run": "#!/bin/sh\n"}
    folder.commit({ADR_PATH: adr("FORBID_CALL: eval"), **read, **unread, **passed_over})
    gaps = {gap["path"] for gap in mneme("check", "--all", "--json").json["unevaluated"]}
    assert gaps == {*unread, "a.unheard"}
    assert "eval: reads 3 of 8 files" in mneme("lint").out
    assert "It reads 3 files. It cannot read all of 5 files." in mneme("report").out


@pytest.mark.parametrize(
    "rule",
    [
        "FORBID_DEPENDENCY: {value: sqlalchemy, include_paths: [src/core/**]}",
        "FORBID_LITERAL: {value: sqlalchemy, include_paths: [src/core/**]}",
        "FORBID_CODE: {value: eval($X), language: ruby}",
        "REQUIRE_LAYERS: [src/web, src/core]",
        "FORBID_CYCLES: src/core/**",
    ],
)
def test_a_rule_that_reads_no_file_is_not_called_enforced(folder, mneme, rule):
    folder.commit({ADR_PATH: adr(rule), "src/domain/a.py": "", "src/web/a.py": "", "LICENSE": ""})
    assert "0 enforced, 0 guidance only, 1 whose rules can read no file" in mneme("lint").out
    assert mneme("report", "--json").json["decisions"][0]["enforced"] is False
