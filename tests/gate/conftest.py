import pytest

from tests.support.hostless import gate, new_agent

__all__ = ["gate", "new_agent"]


@pytest.fixture
def published(project):
    """The project, with a remote that has its main branch."""
    project.sh("git init -q --bare -b main ../origin.git; git remote add origin ../origin.git")
    project.sh("git push -qu origin main; git remote set-head origin main")
    return project
