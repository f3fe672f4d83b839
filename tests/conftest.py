import io
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from integrations.demo.offline import write_home
from mneme.cli.main import main
from tests.support.agent import Agent
from tests.support.projects import PLUGIN, STANDARD, Folder, Outcome

_ALWAYS = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=150, **_ALWAYS)
settings.register_profile("long", max_examples=int(os.environ.get("EXAMPLES", "10000")), **_ALWAYS)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--without-hermes", action="store_true", help="for Python 3.14, on which Hermes does not run")


def pytest_ignore_collect(collection_path, config):
    return True if config.option.without_hermes and "hermes" in collection_path.name else None


def pytest_collection_modifyitems(config, items):
    if config.option.without_hermes:
        needing = [item for item in items if "hermes" in item.fixturenames or "hermes" in item.originalname]
        config.hook.pytest_deselected(items=needing)
        items[:] = [item for item in items if item not in needing]


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    for name in [name for name in os.environ if name.startswith(("MNEME_", "HERMES_", "TERMINAL_", "XDG_", "GIT_"))]:
        del os.environ[name]
    (home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
    os.environ.update(
        GIT_CONFIG_GLOBAL=str(home / ".gitconfig"), HERMES_HOME=str(home / "hermes"), MNEME_SEMANTIC="off"
    )
    os.environ.update(XDG_STATE_HOME=str(home / "state"), XDG_CACHE_HOME=str(home / "cache"), LC_ALL="C.UTF-8")
    os.environ["XDG_CONFIG_HOME"] = str(home / "config")  # Whoever runs the tests may have rules of their own.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    write_home(home / "hermes")


@pytest.fixture(scope="session")
def hermes(_isolated):
    shutil.copytree(PLUGIN, Path(os.environ["HERMES_HOME"], "plugins/mneme"))
    import model_tools  # noqa: F401
    from hermes_cli.plugins import discover_plugins, has_hook

    discover_plugins(force=not has_hook("pre_tool_call"))
    assert has_hook("pre_tool_call")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    made = Folder(tmp_path / "project")
    monkeypatch.chdir(made.root)
    return made


@pytest.fixture
def person(tmp_path, monkeypatch):
    """A scratch home beside the project, with the person's own rules in `.config/mneme`."""
    made = Folder(tmp_path / "home")
    monkeypatch.setenv("HOME", str(made.root))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(made.root / ".config"))
    return made


@pytest.fixture
def project(folder):
    return folder.commit(STANDARD)


@pytest.fixture
def new_agent(hermes):
    agents = []

    def start(root, parent=None):
        agents.append(Agent(root, parent))
        agents[-1].turn()
        return agents[-1]

    yield start
    for agent in agents:
        agent.leave()


@pytest.fixture
def agent(new_agent, project):
    return new_agent(project.root)


@pytest.fixture
def mneme(capsys, monkeypatch):
    def run(*args, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        outcome = Outcome(main([str(arg) for arg in args]), *capsys.readouterr())
        assert "mneme itself failed" not in outcome.err, outcome.err
        return outcome

    return run
