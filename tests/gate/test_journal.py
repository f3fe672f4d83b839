import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from mneme import limits
from mneme.gate.events import CallStarting
from mneme.gate.project import Project
from mneme.gate.storage import journal
from mneme.gate.storage.journal import Entry, Recorder
from mneme.predict.shell import predict_command
from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, tree

WRITER = """
import sys
from mneme.gate.storage.journal import Entry, Recorder
recorder = Recorder()
for n in range(int(sys.argv[3])):
    recorder.record(sys.argv[1], [Entry(f"{sys.argv[2]} {n}", "t", "passed")])
    recorder.flush(20)
    print(n, flush=True)
"""


def writer(path, name, count):
    return subprocess.Popen([sys.executable, "-c", WRITER, path, name, str(count)], stdout=subprocess.PIPE)


@pytest.fixture
def path(project):
    return journal.journal_path(Project(str(project.root)))


def logged(mneme, count):
    for _ in range(200):
        if len((log := mneme("log", "--json").json)["events"]) >= count:
            break
        time.sleep(0.05)
    return log


def test_each_verdict_is_recorded_once_and_without_content(agent, project, mneme, path):
    prediction = predict_command("echo SECRET = legacy_client > src/n.py", str(project.root), "/")
    for _ in range(2):
        agent.send(CallStarting(agent.origin, "same", "shell", prediction))
    agent.write("src/ok.py", "SECRET")
    agent.sh(hidden("SECRET " + BAD, "src/n.py") + " # SECRET")
    agent.sh(f"rm {ADR_PATH}")
    agent.write("src/w.py", "legacy_client  # mneme: allow ADR-0001 SECRET", approving=True)
    summary = logged(mneme, 9)["summary"]
    assert summary["outcomes"] == {
        "blocked": 1,
        "caught": 1,
        "waived": 1,
        "approval_asked": 2,
        "approval_given": 1,
        "approval_refused": 1,
        "unevaluated": 1,
        "passed": 1,
    }
    assert (summary["blocks_by_decision"], summary["unevaluated_share"]) == ({"ADR-0001": 1}, 0.2)
    assert not any(b"SECRET" in data for data in tree(project.root / ".git/mneme").values())
    assert "Blocking most: ADR-0001 (1)" in mneme("log").out


def test_it_is_bounded_and_counts_what_it_drops(path, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL_ROWS", 10)
    journal.store(path, [(0, Entry(str(n), "t", "passed")) for n in range(25)])
    events, dropped = journal.read(path)
    assert ([event["call"] for event in events], dropped) == ([str(n) for n in range(15, 25)], 15)


def test_concurrent_writers(path):
    for process in [writer(path, name, 15) for name in "abcd"]:
        process.communicate()
    assert len(journal.read(path)[0]) == 60


def test_it_survives_kill_9(path):
    with writer(path, "a", 10_000) as process:
        acknowledged = [process.stdout.readline() for _ in range(10)]
        process.send_signal(signal.SIGKILL)
    journal.store(path, [(0, Entry("after", "t", "passed"))])
    assert len(journal.read(path)[0]) > len(acknowledged)


def test_a_locked_journal_changes_no_verdict_and_catches_up(agent, mneme, path):
    journal.store(path, [])
    lock = sqlite3.connect(path)
    lock.execute("BEGIN EXCLUSIVE")
    assert agent.write("src/n.py", BAD) == "block"
    lock.close()
    assert logged(mneme, 1)["summary"]["outcomes"] == {"blocked": 1}


def test_a_full_backlog_is_counted(path, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL_BACKLOG", 3)
    recorder = Recorder()
    recorder.record(path, [Entry(str(n), "t", "passed") for n in range(5)])
    recorder.flush(20)
    assert journal.read(path)[1] == 2


FORMAT_1 = """
CREATE TABLE events (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, time REAL NOT NULL, call TEXT NOT NULL,
    tool TEXT NOT NULL, outcome TEXT NOT NULL, decision_id TEXT, rule_type TEXT, path TEXT, line INTEGER, reason TEXT);
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO events VALUES (1, 'k', 0, 'c', 'patch', 'blocked', 'ADR-0001', 'FORBID_CALL', 'a.py', 3, NULL);
INSERT INTO counters VALUES ('dropped', 7);
PRAGMA user_version = 1;
"""


def test_format_1_opens_whole(project, mneme):
    (project.root / ".git/mneme").mkdir()
    sqlite3.connect(project.root / ".git/mneme/journal.db").executescript(FORMAT_1).connection.close()
    log = mneme("log", "--json").json
    assert (log["events"][0]["path"], log["events"][0]["line"], log["summary"]["dropped"]) == ("a.py", 3, 7)


def test_a_later_format_is_refused_and_left_alone(mneme, path):
    journal.store(path, [])
    sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()
    outcome = mneme("log")
    assert (outcome.code, "Upgrade mneme" in outcome.err) == (3, True)
