import os
import shutil

import pytest
import yaml

from mneme.hosts.hermes.config import with_membership
from tests.support.projects import ADR_PATH, Folder, adr, tree

CONFIGS = [
    "",
    "# only a comment",
    "model: x  # keep\n",
    "plugins:\n# keep\nmodel: x\n",
    "plugins: {}\n",
    "plugins: null  # keep\n",
    "plugins:\n    other: 1  # keep\n",
    "plugins:\n  enabled:\nmodel: x\n",
    "plugins:\n  enabled: []  # keep\n",
    "plugins:\n  enabled: [a, b]  # keep\n",
    "plugins:\n  enabled:\n  - a  # keep\n  # keep too\nmodel: é\n",
    "\ufeffplugins:\r\n  enabled:\r\n    - a\r\n",
    '{"model": "x", "plugins": {"enabled": ["a"]}}',
    '{"model": "x"}',
]


@pytest.mark.parametrize("text", CONFIGS)
def test_the_config_keeps_its_comments_and_settings(text):
    added = with_membership(text, "c", "enabled", True)
    removed = with_membership(added, "c", "enabled", False)
    assert yaml.safe_load(added)["plugins"]["enabled"][-1] == "mneme"
    assert "mneme" not in removed
    for edited in (added, removed):
        assert (edited.count("keep"), "\r" in edited) == (text.count("keep"), "\r" in text)
    if "[" in text or "- a" in text:
        assert removed == text


@pytest.fixture
def home(project, tmp_path, monkeypatch, mneme):
    made = Folder(tmp_path / "hermes").write({"config.yaml": "# mine\nplugins:\n  disabled: [mneme]\n"})
    monkeypatch.setenv("HERMES_HOME", str(made.root))
    monkeypatch.setenv("HERMES_ENABLE_PROJECT_PLUGINS", "true")
    assert mneme("install", "hermes").code == 0
    return made


def test_install_doctor_uninstall(home, project, mneme):
    outcome = mneme("doctor")
    assert (outcome.code, "was blocked" in outcome.out) == (0, True)
    before = tree(home.root)
    assert (mneme("install", "hermes").code, tree(home.root)) == (0, before)
    mneme("uninstall", "hermes")
    assert "mneme" not in home.read("config.yaml")
    assert not (project.root / ".hermes/plugins/mneme").exists()


def test_a_user_install_works_with_no_mneme_on_path_and_no_opt_in(home, mneme, monkeypatch):
    mneme("uninstall", "hermes")
    mneme("install", "hermes", "--user")
    monkeypatch.delenv("HERMES_ENABLE_PROJECT_PLUGINS")
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")))
    assert mneme("doctor").code == 0


@pytest.mark.parametrize(("opt_in", "words"), [("true", "in a subfolder"), ("", "PROJECT_PLUGINS is not set")])
def test_doctor_faults_a_plugin_that_only_the_project_has(opt_in, words, home, mneme, monkeypatch):
    shutil.rmtree(home.root / "plugins")
    monkeypatch.setenv("HERMES_ENABLE_PROJECT_PLUGINS", opt_in)
    outcome = mneme("doctor")
    assert (outcome.code, words in outcome.out) == (1, True)


def test_a_broken_config_is_left_alone(home, mneme):
    shutil.rmtree(home.root / "plugins")
    home.write({"config.yaml": "a: [\n"})
    outcome = mneme("install", "hermes", "--user")
    assert (outcome.code, home.read("config.yaml"), (home.root / "plugins").exists()) == (3, "a: [\n", False)


@pytest.mark.parametrize(
    ("files", "environment", "words"),
    [
        ({"../hermes/.env": "HERMES_SAFE_MODE=1\n"}, {}, "HERMES_SAFE_MODE is set"),
        ({"../hermes/config.yaml": ""}, {}, "not enabled"),
        ({".hermes/plugins/mneme/tools.json": "[]"}, {}, "stale"),
        ({"../hermes/config.yaml": "terminal: {backend: docker}"}, {"TERMINAL_DOCKER_VOLUMES": "[]"}, "docker, so"),
        ({"../hermes/.env": "# x\nMNEME_BIN=/absent\n"}, {}, "/absent could not be started"),
        ({ADR_PATH: adr()}, {}, "no enforceable rule"),
    ],
)
def test_doctor_names_the_fault(home, project, mneme, monkeypatch, files, environment, words):
    project.write(files)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    outcome = mneme("doctor")
    assert outcome.code == 1
    assert any(line.startswith("FAULT") and words in line for line in outcome.out.splitlines())


def test_doctor_notices_another_mneme(home, mneme, monkeypatch):
    home.write({"bin/mneme": "#!/bin/sh\necho usage"}).sh("chmod +x bin/mneme")
    monkeypatch.setenv("PATH", str(home.root / "bin"), prepend=os.pathsep)
    assert "is another program" in mneme("doctor").out
