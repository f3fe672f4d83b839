"""One report, as each renderer words it."""

import json

import jsonschema
import pytest

from mneme.model import Decision, Finding, Report, Rule, Severity, Status
from mneme.render import annotations, messages, terminal
from tests.support.projects import ADR_PATH, BAD, REPOSITORY, adr

ASKING = "FORBID_LITERAL:\n    value: legacy_client\n    severity: ask"


def sarif_run(mneme):
    log = mneme("check", "--format", "sarif").json
    jsonschema.validate(log, json.loads((REPOSITORY / "tests/data/sarif-2.1.0.schema.json").read_text()))
    return log["runs"][0]


def test_alerts_keep_their_identity_when_lines_move(project, mneme):
    def fingerprints():
        return [result["partialFingerprints"] for result in sarif_run(mneme)["results"]]

    project.write({"src/a b.py": BAD * 2, "src/i": b"\0"})
    first = fingerprints()
    project.write({"src/a b.py": "\n\n" + project.read("src/a b.py")})
    assert fingerprints() == first
    assert [list(entry) for entry in first] == [["mneme/v1"]] * 2  # GitHub warns of a line hash that is not its own.
    assert len({entry["mneme/v1"] for entry in first}) == 2


def test_gitlabs_report_has_each_finding_with_a_fingerprint_that_outlasts_a_move(project, mneme):
    assert mneme("check", "--format", "gitlab").json == []
    project.write({"src/a b.py": BAD * 2})
    outcome = mneme("check", "--format", "gitlab")
    first, second = outcome.json
    assert outcome.code == 2
    assert first.keys() == {"check_name", "description", "fingerprint", "severity", "location"}
    assert (first["check_name"], first["severity"]) == ("ADR-0001", "critical")
    assert "Use gateway." in first["description"]
    assert second["location"] == {"path": "src/a b.py", "lines": {"begin": 2}}
    assert first["fingerprint"] != second["fingerprint"]
    project.write({"src/a b.py": "\n\n" + BAD * 2})
    assert mneme("check", "--format", "gitlab").json[0]["fingerprint"] == first["fingerprint"]


def test_gitlabs_report_is_not_empty_when_the_policy_does_not_load(project, mneme):
    project.write({"adrs/0002-b.md": adr("FORBID_NOTHING: x")})
    (issue,) = mneme("check", "--format", "gitlab").json
    assert (issue["severity"], issue["location"]["path"]) == ("blocker", "adrs/0002-b.md")


def test_a_waived_finding_opens_no_alert(project, mneme):
    project.write({"src/a.py": "legacy_client # mneme: allow ADR-1 the old feed\n"})
    run = sarif_run(mneme)
    notes = [note["message"]["text"] for note in run["invocations"][0]["toolExecutionNotifications"]]
    assert run["results"] == []
    assert "Waived: src/a.py:1 (ADR-0001): the old feed" in notes


def test_annotations_name_their_place_and_the_total_and_hold_no_control_characters(project, mneme):
    project.write({"src/a,b:%\n::error::c": BAD, "src/\x1b[2J.py": BAD * 11})
    lines = mneme("check", "--format", "github").out.splitlines()
    assert lines[11].startswith(
        "::error file=src/a%2Cb%3A%25%0A%3A%3Aerror%3A%3Ac,line=1,col=8,title=ADR-0001::src/a,b:%25\\n::error::c:1: HTTP"
    )
    assert lines[12] == "::notice title=mneme::12 errors and 0 warnings. This step's log lists them all."
    assert all(line.isprintable() for line in lines)


def test_a_finding_that_needs_approval_is_shown_in_each_format(project, mneme):
    project.commit({ADR_PATH: adr(ASKING)}).write({"src/n.py": BAD})
    text = mneme("check")
    assert text.code == 0
    assert text.out.startswith("needs approval[ADR-0001]: HTTP goes through the gateway\n")
    assert "0 errors and 0 warnings; 1 for a person to approve" in text.out
    assert mneme("check", "--format", "github").out.startswith("::warning file=src/n.py")
    (result,) = sarif_run(mneme)["results"]
    assert (result["level"], "unless a person approves" in result["message"]["text"]) == ("note", True)


@pytest.mark.parametrize(
    "render",
    [
        lambda report: terminal.render(report, whole_files=False),
        lambda report: messages.blocked(report.violations),
        lambda report: "\n".join(annotations.github(report, "")),
        lambda report: json.dumps(annotations.sarif(report, "")),
    ],
)
def test_the_chain_and_the_advice_are_shown(render):
    rule = Rule("FORBID_LITERAL", "db", severity=Severity.FAIL)
    decision = Decision("ADR-1", "No database in views", Status.ACCEPTED, "adrs/1.md", (rule,))
    finding = Finding(
        decision, rule, "web.py", "db", "db", chain=("web.py", "util.py", "db.py"), advice="Cut one link."
    )
    text = render(Report((finding,)))
    assert "web.py -> util.py -> db.py" in text
    assert "Cut one link." in text


def test_an_audit_lists_many_findings_under_their_rule(project, mneme):
    project.write({f"src/m{number:02}.py": BAD for number in range(23)})
    lines = mneme("check", "--all").out.splitlines()
    assert lines[0] == "error[ADR-0001]: HTTP goes through the gateway (25 findings in 24 files)"
    assert lines[1] == "  --> src/debt.py:1: import legacy_client"
    assert lines[11] == "  ... and 15 more, which --json lists"
    assert len(lines) < 22
