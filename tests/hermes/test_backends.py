"""Hermes's Docker and SSH backends. Its own settings say where a call would act, and no call is run."""

import json

import pytest

from tests.hermes.test_faults import IDS, told
from tests.support.projects import ADR_PATH, BAD, SCOPED_RULE, adr

RULES = (
    SCOPED_RULE,
    "FORBID_COMMAND: git push --force",
    "FORBID_COMMAND: git push origin main",
    "FORBID_TOOL: cronjob",
)
SSH = {"TERMINAL_ENV": "ssh"}
MOUNTED = {"TERMINAL_ENV": "docker", "TERMINAL_DOCKER_MOUNT_CWD_TO_WORKSPACE": "true"}


@pytest.fixture
def use(project, monkeypatch):
    """Choose a backend by its variables."""
    project.commit({ADR_PATH: adr(*RULES)})
    monkeypatch.setattr("tools.terminal_tool._active_environments", {})  # Other tests leave a local one.
    monkeypatch.setattr("tools.terminal_tool.get_session_cwd", lambda _: None)

    def use(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return use


def action(hooks, tool, **args):
    return (hooks.pre_tool_call(tool_name=tool, args=args, tool_call_id="c", **IDS) or {}).get("action")


@pytest.mark.parametrize("backend", [SSH, {"TERMINAL_ENV": "docker"}, MOUNTED], ids=["ssh", "docker", "mounted"])
def test_commands_tools_and_text_are_judged_on_any_backend(backend, use, hooks):
    use(backend)
    assert action(hooks, "terminal", command="cd /opt/app && git push --force") == "block"
    assert action(hooks, "cronjob", name="x") == "block"
    assert action(hooks, "write_file", path="src/n.py", content=BAD) == "block"
    assert action(hooks, "terminal", command="echo legacy_client > src/n.py") == "block"
    assert action(hooks, "write_file", path="src/n.py", content="x = 1\n") is None
    assert action(hooks, "write_file", path="/tmp/src/n.py", content=BAD) is None
    assert action(hooks, "patch", path="src/debt.py", old_string="def old", new_string="def older") is None


@pytest.mark.parametrize(
    ("variables", "path", "expected"),
    [
        ({"TERMINAL_CWD": "/srv/app"}, "/srv/app/src/n.py", "block"),
        ({}, "/home/dev/project/src/n.py", "block"),
        ({}, "~/project/src/n.py", "block"),
        ({}, "/home/dev/other/src/n.py", None),
    ],
)
def test_the_copy_is_found_by_the_working_folder_or_the_projects_name(variables, path, expected, use, hooks):
    use(SSH | variables)
    assert action(hooks, "write_file", path=path, content=BAD) == expected


def test_a_folder_that_only_the_copy_has_hides_no_command(use, hooks):
    use(SSH)
    assert action(hooks, "terminal", command="cd src/only-there && git push --force") == "block"


def test_a_commits_message_is_judged_on_a_copy(use, hooks, project):
    use(SSH)
    project.commit({ADR_PATH: adr("FORBID_LITERAL:\n    value: WIP\n    in: [commit_subject]")})
    assert action(hooks, "terminal", command="git commit -am 'WIP: x'") == "block"


def test_an_edit_of_text_that_only_the_copy_has_is_judged_by_what_it_adds(use, hooks):
    use(SSH)
    assert action(hooks, "patch", path="src/new.py", old_string="a = 1", new_string=BAD) == "block"
    assert action(hooks, "patch", path="src/new.py", old_string=f"{BAD}a", new_string=f"{BAD}b") is None


def test_the_checkout_here_is_not_held_against_work_on_a_copy(use, hooks, project):
    use(SSH)
    hooks.pre_llm_call(user_message="Go on.", **IDS)
    assert action(hooks, "terminal", command="cd project && make && git commit -am x && git push") is None
    project.write({"src/app.py": BAD})
    assert hooks.transform_tool_result(tool_name="terminal", result="{}", tool_call_id="c", **IDS) is None
    assert action(hooks, "terminal", command="cd project && git commit -am x") is None
    assert hooks.pre_verify(session_id="s") is None


def test_what_is_left_unchecked_is_said_once(use, hooks):
    use(SSH)
    answers = []
    for commands in (["make", "make"], [], [], ["make"]):
        hooks.pre_llm_call(user_message="Go on.", **IDS)
        for command in commands:
            action(hooks, "terminal", command=command)
        answers.append(told(hooks))
    assert [answer.count("ssh terminal backend") for answer in answers] == [1, 0, 0, 0]
    assert "What a script writes" in answers[0]


@pytest.mark.parametrize("there", ["/workspace", "/srv/code"])
def test_a_mounted_project_is_guarded_in_full(there, use, hooks, project):
    volumes = json.dumps(["cache:/cache", f"{project.root}:{there}:rw"])
    use(MOUNTED if there == "/workspace" else {"TERMINAL_ENV": "docker", "TERMINAL_DOCKER_VOLUMES": volumes})
    hooks.pre_llm_call(user_message="Go on.", **IDS)
    assert action(hooks, "write_file", path=f"{there}/src/n.py", content=BAD) == "block"
    assert action(hooks, "terminal", command=f"cd {there}/src && sed -i s/gateway/legacy_client/ app.py") == "block"
    assert action(hooks, "terminal", command=f"cd {there} && git push --force") == "block"
    assert action(hooks, "terminal", command=f"cd {there} && make") is None
    project.write({"src/o.py": BAD})
    assert "src/o.py" in hooks.transform_tool_result(tool_name="terminal", result="{}", tool_call_id="c", **IDS)
    assert action(hooks, "terminal", command=f"cd {there} && git add -A && git commit -m x") == "block"
    assert "backend" not in told(hooks)
