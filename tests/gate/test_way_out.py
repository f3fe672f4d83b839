"""Every refusal has a way out, and a person's word counts."""

import re

import pytest

from mneme.api.tools import Tools
from mneme.gate.project import Project
from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, REPOSITORY, SCOPED_RULE, adr

SNEAK = hidden(BAD, "src/n.py")
COMMIT = "git add -A && git commit -qm x"
ASK_TO_COMMIT = "FORBID_COMMAND:\n    value: git commit\n    severity: ask"
CHANGELOG = "REQUIRE_CHANGE:\n    value: CHANGES\n    include_paths: [src/**]"
TRAILER = "-m 'Mneme-Allow: ADR-0001 a pure refactor'"


def command_in(refusal):
    return re.search(r"`mneme (allow \w+)`", refusal)[1].split()


def test_a_turn_is_held_once_for_a_finding(agent):
    agent.sh(SNEAK)
    assert "src/n.py" in agent.held()
    assert agent.held() == ""
    agent.sh(hidden(BAD, "src/m.py"))
    assert "src/m.py" in agent.held()
    assert "mneme allow" in agent.finish()


def test_a_later_turn_is_held_only_if_it_changes_that_file(agent):
    agent.sh(SNEAK)
    agent.turn("What does it do?")
    assert agent.held() == ""
    agent.write("src/other.py", "fine\n")
    assert agent.held() == ""
    agent.sh("echo '# more' >> src/n.py")
    assert "src/n.py" in agent.held()


def test_a_subagent_that_only_reads_is_not_held(agent, new_agent, project):
    agent.sh(SNEAK)
    assert new_agent(project.root, parent=agent).held() == ""


def test_after_a_prompt_the_refused_commit_is_put_to_the_person_and_nothing_asks_again(agent, new_agent, published):
    agent.sh(SNEAK)
    assert [agent.sh(COMMIT), agent.sh(COMMIT)] == ["block", "block"]
    agent.turn("Commit it anyway.")
    assert agent.sh(COMMIT, approving=True) == "allow"
    assert agent.question == (
        'mneme: src/n.py:1 (`import legacy_client`) breaks ADR-0001 "HTTP goes through the gateway": '
        "do not write `legacy_client` in src/**.\nYes lets this be committed and pushed as it is."
    )
    assert agent.finish() == ""
    later = new_agent(published.root)
    assert later.sh(f"echo '# more' >> src/n.py && {COMMIT} && git push") == "allow"


def test_an_approval_does_not_cover_a_second_such_line(agent):
    agent.sh(SNEAK)
    agent.sh(COMMIT)
    agent.turn()
    agent.sh(COMMIT, approving=True)
    assert agent.sh("echo 'import legacy_client' >> src/n.py") == "block"
    agent.sh(hidden(BAD, "src/n.py", append=True) + f"; {COMMIT}")
    assert agent.sh("git push") == "block"


def test_where_nobody_can_be_asked_the_refusal_names_the_command(agent, mneme):
    agent.can_ask = False
    agent.sh(SNEAK)
    assert agent.sh(COMMIT) == "block"
    assert "src/n.py:1" in mneme(*command_in(agent.said)).out
    assert (agent.sh(COMMIT), agent.held(), agent.finish()) == ("allow", "", "")
    assert mneme("check", "--base", "HEAD~1").code == 2


def test_allow_gives_a_command_one_run(new_agent, project, mneme):
    agent = new_agent(project.commit({ADR_PATH: adr(ASK_TO_COMMIT)}).root)
    agent.can_ask = False
    commit = "git commit -q --allow-empty -m one"
    assert agent.sh(commit) == "block"
    mneme(*command_in(agent.said))
    assert agent.sh("git commit -q --allow-empty -m two") == "block"
    assert [agent.sh(commit), agent.sh(commit)] == ["allow", "block"]


def test_allow_lets_a_waiver_be_written_committed_and_pushed(new_agent, published, mneme):
    agent = new_agent(published.root)
    agent.can_ask = False
    waived = "import legacy_client  # mneme: allow ADR-0001 the vendor needs it\n"
    assert agent.write("src/n.py", waived) == "block"
    mneme(*command_in(agent.said))
    assert agent.write("src/n.py", waived) == "allow"
    assert agent.sh(f"{COMMIT} && git push") == "allow"
    assert agent.write("src/n.py", waived + waived.replace("the vendor", "the test")) == "block"


def test_allow_lists_what_git_shows_and_approves_nothing_unless_told(agent, project, mneme):
    assert mneme("allow") == (0, "There is nothing to allow: nothing stands in the way in this checkout.\n", "")
    project.write({"src/mine.py": BAD})
    assert "src/mine.py:1" in mneme("allow").out
    assert agent.sh(COMMIT) == "approve"
    assert "Allowed." in mneme("allow", "--all").out
    assert agent.sh(COMMIT) == "allow"
    assert "nothing to allow" in mneme("allow", "--all").out
    given = mneme("log", "--json", "--outcome", "approval_given").json["events"]
    assert [(event["tool"], event["decision_id"], event["path"]) for event in given] == [
        ("mneme allow", "ADR-0001", "src/mine.py")
    ]


def test_an_unknown_id_is_an_error(project, mneme):
    outcome = mneme("allow", "abc123")
    assert (outcome.code, "`mneme allow` lists what waits" in outcome.err) == (3, True)


@pytest.mark.parametrize("command", ["mneme allow --all", "python3 -m mneme allow abc123", "yes | uvx mneme allow"])
def test_an_agent_that_runs_allow_needs_a_person(agent, command):
    assert agent.sh(command) == "approve"


def test_an_approval_that_cannot_be_saved_is_not_given(agent, project, mneme):
    project.write({"src/mine.py": BAD}).sh("mkdir -p .git/mneme/approvals.json")
    outcome = mneme("allow", "--all")
    assert (outcome.code, "does not count" in outcome.err) == (3, True)
    assert agent.sh(COMMIT, approving=True) == "allow"
    assert agent.sh("git push") == "approve"
    assert "could not be saved" in agent.finish()


def test_accepting_a_proposal_names_its_rule(new_agent, project):
    agent = new_agent(
        project.commit({"adrs/0002-a.md": adr("FORBID_CALL: eval", title="2. No eval", status="Proposed")}).root
    )
    assert agent.sh("mneme accept --all") == "approve"
    assert 'ADR-0002 "No eval" comes into force: do not call `eval`' in agent.question
    assert "weaken" not in agent.question


def test_a_trailer_is_approved_for_one_change(new_agent, published, mneme):
    published.commit({ADR_PATH: adr(CHANGELOG), "CHANGES": "\n"}).sh("git push -q")
    agent = new_agent(published.root)
    agent.write("src/n.py", "x = 1\n")
    assert (agent.sh(COMMIT), "Mneme-Allow: ADR-0001 REASON" in agent.said) == ("block", True)
    assert agent.sh(f"{COMMIT} {TRAILER}", approving=True) == "allow"
    assert "a pure refactor" in agent.question
    assert (agent.held(), agent.start_shell("git push")[1].message) == ("", "")
    assert mneme("check", "--base", "origin/main").code == 0
    assert mneme("check", "--base", "origin/main", "--fail-on", "weakening").code == 2
    agent.write("src/n.py", "x = 2\n")
    assert agent.sh(f"{COMMIT} {TRAILER}") == "approve"
    published.sh(COMMIT)
    assert mneme("check", "--base", "origin/main").code == 2


def test_a_trailer_is_not_asked_about_again_when_its_commit_is_retried_or_reworded(new_agent, published):
    published.commit({ADR_PATH: adr(CHANGELOG), "CHANGES": "\n"}).sh("git push -q")
    published.sh("echo 'rm $0; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit")
    agent = new_agent(published.root)
    agent.write("src/n.py", "x = 1\n")
    agent.sh(f"{COMMIT} {TRAILER}", approving=True)
    assert agent.exit_status == 1
    assert agent.sh(f"{COMMIT} {TRAILER}") == "allow"
    assert agent.sh(f"git commit -q --amend -m reworded {TRAILER}") == "allow"
    assert agent.sh("git push") == "allow"


@pytest.mark.parametrize("trailer", ["Mneme-Allow: ADR-0001", "Mneme-Allow: ADR-0002 another decision"])
def test_a_trailer_needs_the_decision_and_a_reason(published, mneme, trailer):
    published.commit({ADR_PATH: adr(CHANGELOG), "CHANGES": "\n"}).sh("git push -q")
    published.write({"src/n.py": "x = 1\n"}).sh(f"{COMMIT} -m '{trailer}'")
    assert mneme("check", "--base", "origin/main").code == 2


def test_a_trailer_does_not_waive_a_line(published, mneme):
    published.write({"src/n.py": BAD}).sh(f"{COMMIT} {TRAILER}")
    assert mneme("check", "--base", "origin/main").code == 2


def test_a_note_is_told_once_and_stops_nothing(new_agent, project, mneme):
    agent = new_agent(project.commit({ADR_PATH: adr(SCOPED_RULE + "\n    severity: note")}).root)
    agent.write("src/n.py", BAD)
    assert "stops nothing" in agent.said
    outcome = mneme("check", "--json")
    assert (outcome.code, outcome.places, len(outcome.json["notes"])) == (0, [], 1)
    assert (agent.sh(COMMIT), agent.held(), agent.finish()) == ("allow", "", "")


def test_a_refusal_states_its_rule_once_and_names_the_original_of_a_move(agent):
    assert agent.sh("echo 'import legacy_client' | tee src/a.py src/b.py") == "block"
    assert agent.said == (
        "mneme blocked this call. Nothing was run, and no file was changed.\n\n"
        'Breaks ADR-0001 "HTTP goes through the gateway" (adrs/0001-http.md): do not write `legacy_client` in src/**.\n'
        "  src/a.py, line 1 of your proposed version: import legacy_client\n"
        "  src/b.py, line 1 of your proposed version: import legacy_client\n"
        "If this is half of a move, remove the original at src/debt.py:1 first.\n"
        "Why: The old client has no timeouts.\n"
        "Do instead: Use gateway.\n\n"
        "Only if the user wants an exception, put the comment `mneme: allow ADR-0001 REASON` on that line. "
        "They will be asked. Leave the decision as it is."
    )


@pytest.mark.parametrize(
    "context",
    ["Use gateway.", "Never use `legacy_client`. Use gateway instead.", "Never import the old client; use ours."],
)
def test_a_why_does_not_repeat_the_rule_or_its_advice(new_agent, project, context):
    project.commit({ADR_PATH: adr(SCOPED_RULE).replace("The old client has no timeouts.", context)})
    agent = new_agent(project.root)
    assert (agent.write("src/n.py", BAD), "Why:" in agent.said) == ("block", False)


@pytest.mark.parametrize("order", ["Use gateway, because", "Never import the old client:", "Avoid it, since"])
def test_a_why_keeps_the_reason_that_follows_an_order(new_agent, project, order):
    context = f"{order} it has no timeouts."
    project.commit({ADR_PATH: adr(SCOPED_RULE).replace("The old client has no timeouts.", context)})
    agent = new_agent(project.root)
    agent.write("src/n.py", BAD)
    assert "\nWhy: It has no timeouts.\n" in agent.said


def test_a_rule_that_came_with_the_prompt_does_not_come_again_with_a_file(agent):
    assert "legacy_client" in agent.turn("use the HTTP gateway")
    assert agent.read("src/app.py") == ""


def ruled(project, *rules, **files):
    return project.commit({ADR_PATH: adr(*rules), **files})


def test_once_the_person_was_told_at_the_end_of_a_turn_the_first_commit_is_put_to_them(agent):
    agent.sh(SNEAK)
    assert "src/n.py" in agent.finish()
    agent.turn("That is fine. Commit anyway.")
    assert agent.sh(COMMIT) == "approve"


def test_the_person_is_not_told_the_same_after_a_turn_that_changed_nothing(agent):
    agent.sh(SNEAK)
    assert "src/n.py" in agent.finish()
    agent.turn("What does it do?")
    assert agent.finish() == ""
    agent.turn()
    agent.write("src/other.py", "fine\n")
    assert "src/n.py" in agent.finish()


def test_the_person_is_told_that_a_required_run_failed(new_agent, project):
    agent = new_agent(ruled(project, "REQUIRE_COMMAND: grep absent src/app.py").root)
    agent.write("src/n.py", "x = 1\n")
    agent.sh("grep absent src/app.py")
    assert "its last run failed" in agent.finish()
    agent.turn("It is flaky. Commit anyway.")
    assert agent.sh(COMMIT) == "approve"


def test_a_waiver_excuses_a_required_run_only_in_the_change_that_adds_it(new_agent, published):
    ruled(published, "REQUIRE_COMMAND: make check").sh("git push -q")
    agent = new_agent(published.root)
    waiver = "# mneme: allow ADR-0001 the test is flaky\n"
    assert agent.write("src/n.py", waiver + "x = 1\n", approving=True) == "allow"
    assert agent.held() == ""
    assert agent.sh(f"{COMMIT} && git push") == "allow"
    agent.turn()
    agent.write("src/n.py", waiver + "x = 2\n")
    assert agent.sh(COMMIT) == "block"


def test_an_approved_waiver_is_quoted_and_follows_a_rename_but_not_a_copy(new_agent, published):
    agent = new_agent(published.root)
    agent.write("src/n.py", "import legacy_client  # mneme: allow ADR-0001 the vendor needs it\n", approving=True)
    assert 'for `legacy_client` on line 1 ("the vendor needs it")' in agent.question
    agent.turn()
    assert agent.sh("mv src/n.py src/m.py") == "allow"
    assert agent.sh(f"{COMMIT} && git push") == "allow"
    assert agent.sh("rev src/m.py | rev > src/copy.py") == "catch"


def test_an_allowed_line_follows_a_rename(new_agent, published, mneme):
    agent = new_agent(published.root)
    agent.sh(SNEAK)
    mneme("allow", "--all")
    assert agent.sh(COMMIT) == "allow"
    assert agent.sh("git mv src/n.py src/m.py && git commit -qm move") == "allow"
    assert agent.sh("git push") == "allow"


def test_what_was_approved_and_committed_is_not_raised_in_a_later_turn(new_agent, project):
    rules = ["FORBID_PATH: {value: a.cfg, severity: ask}", "FORBID_REMOVAL: {value: 'def \\w+', severity: ask}"]
    agent = new_agent(ruled(project, *rules).root)
    agent.write("a.cfg", "1\n", approving=True)
    agent.write("src/app.py", "x = 1\n")
    agent.sh(COMMIT, approving=True)
    agent.turn()
    agent.write("src/app.py", "x = 2\n")
    assert agent.finish() == ""


def test_a_turn_is_not_held_for_what_the_agent_was_told_to_have_allowed(new_agent, project):
    agent = new_agent(ruled(project, CHANGELOG, CHANGES="\n").root)
    agent.can_ask = False
    agent.write("src/n.py", "x = 1\n")
    assert agent.sh(f"{COMMIT} {TRAILER}") == "block"
    assert agent.held() == ""


@pytest.mark.parametrize(
    ("rule", "command"),
    [
        ("FORBID_COMMAND: git tag", "git tag v1"),
        ("FORBID_READ: src/app.py", "cat src/app.py"),
        ("REQUIRE_PATTERN: {value: '^feat: ', in: commit_subject}", "git commit -q --allow-empty -m wip"),
    ],
)
def test_a_forbidden_call_can_be_allowed_for_one_run_and_only_by_its_id(new_agent, published, mneme, rule, command):
    ruled(published, rule).sh("git push -q")
    agent = new_agent(published.root)
    assert agent.sh(command) == "block"
    allow = command_in(agent.said)
    assert "nothing to allow" in mneme("allow", "--all").out
    mneme(*allow)
    assert agent.sh(command) == "allow"
    assert agent.sh(command) == "block"
    assert agent.sh("git push") == "allow"
    assert agent.finish() == ""


@pytest.mark.parametrize("rule", ["FORBID_PATH: package.json", "FORBID_DEPENDENCY: lodash"])
def test_a_file_that_can_hold_no_comment_has_a_way_out(new_agent, published, mneme, rule):
    ruled(published, rule).sh("git push -q")
    agent = new_agent(published.root)
    manifest = '{"dependencies": {"lodash": "4"}}\n'
    assert agent.write("package.json", manifest) == "block"
    assert "comment" not in agent.said
    mneme(*command_in(agent.said))
    assert agent.write("package.json", manifest.replace("4", "5")) == "block"
    assert agent.write("package.json", manifest) == "allow"
    assert agent.sh(f"{COMMIT} && git push") == "allow"


def test_an_agent_that_writes_the_approvals_needs_a_person(agent):
    assert agent.sh("mkdir -p .git/mneme && echo '{}' > .git/mneme/approvals.json") == "approve"


def test_a_question_leaves_out_a_long_rule(new_agent, project):
    words = "|".join(f"word{number}" for number in range(30))
    agent = new_agent(ruled(project, f"FORBID_PATTERN: {{value: '{words}', severity: ask}}").root)
    assert agent.write("src/n.py", "word7\n") == "approve"
    asked = 'mneme: src/n.py:1 (`word7`) needs approval under ADR-0001 "HTTP goes through the gateway".\n'
    assert agent.question.startswith(asked)


def test_a_question_says_how_a_rule_is_narrowed(agent):
    assert agent.write(ADR_PATH, adr(SCOPED_RULE + "\n    exclude_paths: [src/n.py]")) == "approve"
    assert "narrows FORBID_LITERAL legacy_client, which now leaves out src/n.py" in agent.question


def test_many_findings_of_one_rule_do_not_crowd_out_another(new_agent, project):
    agent = new_agent(ruled(project, "FORBID_CALL: print", "FORBID_CALL: eval").root)
    assert agent.write("src/n.py", "print(1)\n" * 20 + "eval('1')\n") == "block"
    assert "do not call `eval`" in agent.said


def test_the_original_of_a_move_is_the_file_that_has_the_lines_around_it(new_agent, project):
    sending = "\n\ndef send(url):\n    url = url.strip()\n    return url\n"
    agent = new_agent(project.commit({"src/sending.py": BAD + sending}).root)
    agent.write("src/n.py", BAD + sending)
    assert "the original at src/sending.py:1" in agent.said
    assert agent.write("src/m.py", BAD + "\n\ndef ping(host):\n    return host\n") == "block"
    assert "half of a move" not in agent.said


def test_an_import_that_is_fine_elsewhere_is_no_original(new_agent, project):
    files = {"top.py": "import middle\n", "middle.py": "", "bottom.py": ""}
    agent = new_agent(ruled(project, "REQUIRE_LAYERS: [top, middle, bottom]", **files).root)
    assert agent.write("bottom.py", "import middle\n") == "block"
    assert "half of a move" not in agent.said


def test_a_rule_stated_in_chat_takes_the_one_command_that_the_skill_gives(agent):
    skill = (REPOSITORY / "mneme/hosts/skill/SKILL.md").read_text()
    assert agent.sh(re.search(r"(?m)^mneme new .*", skill)[0]) == "allow"
    assert agent.write("src/n.py", "import pickle\n") == "block"


def test_a_rule_stated_in_chat_takes_one_call_of_the_tool(agent, project, mneme):
    tools = Tools(Project.around(str(project.root)), str(project.root))
    proposed = tools.propose("No pickle", constraints=["FORBID_DEPENDENCY: pickle"])
    assert proposed["path"] == ".mneme/rules.md"
    assert agent.write("src/n.py", "import pickle\n") == "allow"
    mneme(*re.search(r"`mneme (.*)`", proposed["next"])[1].split())
    agent.turn()
    assert agent.write("src/m.py", "import pickle\n") == "block"
