"""The package as others get it: built from a git URL, and by pre-commit."""

import os
import subprocess
import sys

import pytest
import yaml

from mneme.version import VERSION
from tests.support.projects import BAD, PLUGIN, REPOSITORY, Folder


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    copy = Folder(tmp_path_factory.mktemp("published"))
    names = "mneme integrations/hermes-plugin pyproject.toml README.md LICENSE .pre-commit-hooks.yaml .gitignore"
    copy.sh(f"tar -C '{REPOSITORY}' -c {names} | tar -x")
    return copy.commit()


def run(command, **environment):
    return subprocess.run(["bash", "-ec", command], env=os.environ | environment, capture_output=True, text=True)


def test_pre_commit_installs_it_from_git_and_the_wheel_holds_the_plugin(project, published, tmp_path):
    hook = {"repo": str(published.root), "rev": published.sh("git rev-parse HEAD").strip(), "hooks": [{"id": "mneme"}]}
    project.commit({".pre-commit-config.yaml": yaml.safe_dump({"repos": [hook]})}).write({"src/n.py": BAD})
    cache = {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    refused = run("pre-commit install; git add -A; git commit -m x", **cache)
    assert (refused.returncode, "src/n.py:1:8" in refused.stderr) == (1, True)
    assert run("echo fine > src/n.py; echo '# note' >> src/debt.py; git commit -am x", **cache).returncode == 0
    (installed,) = tmp_path.glob("cache/*/py_env*/bin/mneme")
    assert "FORBID_DEPENDENCY" in run(f"{installed} draft --reference").stdout
    doctor = run(f"{installed} install hermes --user; {installed} doctor", HERMES_HOME=str(tmp_path / "hermes"))
    assert (doctor.returncode, "was blocked" in doctor.stdout) == (0, True)


def test_the_plugin_has_the_packages_version_and_needs_only_the_standard_library():
    assert yaml.safe_load((PLUGIN / "plugin.yaml").read_text())["version"] == VERSION
    code = f"import sys, importlib; sys.path.append({str(PLUGIN.parent)!r}); importlib.import_module('hermes-plugin')"
    assert subprocess.run([sys.executable, "-I", "-S", "-B", "-c", code]).returncode == 0
