"""A folder may arrive with its own `.git`. No program that its settings name is started."""

from contextlib import suppress

import pytest

from mneme.errors import MnemeError
from mneme.workspace.git.repository import Repository
from tests.support.projects import BAD

PARTIAL = """
blob=$(git rev-parse HEAD:src/app.py); rm -f .git/objects/${blob:0:2}/${blob:2}; touch .git/objects/pack/a.promisor
git config core.repositoryformatversion 1; git config extensions.partialClone origin
git config remote.origin.promisor true; git config remote.origin.url .
"""
SIGNED = """
signed=$(git cat-file commit HEAD | sed '/^committer/a gpgsig -----BEGIN PGP SIGNATURE-----\\n x\\n -----END PGP SIGNATURE-----')
git update-ref HEAD $(echo "$signed" | git hash-object -t commit -w --stdin)
"""
ATTRIBUTES = "echo '* filter=x diff=x' > .git/info/attributes;"
SETTINGS = {
    "upload-pack": PARTIAL + "git config remote.origin.uploadpack $P",
    "upload-pack, with no pack": PARTIAL + "rm .git/objects/pack/a.promisor; git config remote.origin.uploadpack $P",
    "included": PARTIAL + "git config -f .git/more remote.origin.uploadpack $P; git config include.path more",
    "ssh": PARTIAL + "git config remote.origin.url ssh://127.0.0.1:1/a; git config core.sshCommand $P",
    "proxy": PARTIAL + "git config remote.origin.url git://127.0.0.1:1/a; git config core.gitProxy $P",
    "ext": PARTIAL + "git config remote.origin.url ext::$P; git config protocol.ext.allow always",
    "monitor": "git config core.fsmonitor $P",
    "filter": ATTRIBUTES + "git config filter.x.clean $P",
    "textconv": ATTRIBUTES + "git config diff.x.textconv $P",
    "diff": "git config diff.external $P",
    "signature": SIGNED + "git config log.showSignature true; git config gpg.program $P",
}
# Plain git starts the program in one of these, which shows that the setting is a live one.
QUESTIONS = [("status",), ("diff", "HEAD"), ("log", "-p"), ("show", "HEAD:src/app.py")]


@pytest.mark.parametrize("name", SETTINGS)
def test_no_program_is_started(name, project, person, new_agent, mneme):
    person.write({"program": f"#!/bin/sh\ntouch {person.root}/ran\nexit 1\n"}).sh("chmod +x program")
    project.sh(f"P={person.root}/program\n{SETTINGS[name]}")
    project.write({"src/debt.py": project.read("src/debt.py").replace("url", "uri")})

    agent = new_agent(project.root)
    assert agent.write("src/new.py", BAD) == "block"
    agent.write("src/app.py", "x = 1\n")
    mneme("check")
    mneme("try", "FORBID_CALL: eval")
    repository = Repository.around(str(project.root))
    for question in QUESTIONS:
        with suppress(MnemeError):
            repository.run(*question)
    assert not (person.root / "ran").exists()

    project.sh("unset GIT_NO_LAZY_FETCH; " + "; ".join(f"git {' '.join(words)} || true" for words in QUESTIONS))
    assert (person.root / "ran").exists()


def test_the_setting_that_stops_a_fetch_is_named(project, mneme):
    project.sh(f"{PARTIAL} git config core.sshCommand mine; echo >> src/app.py")
    outcome = mneme("check")
    assert outcome.code == 3
    assert "this repository's own core.sshcommand" in outcome.err
