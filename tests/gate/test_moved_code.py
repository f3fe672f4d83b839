"""An agent that renames a folder which a rule names."""

import pytest

from tests.support.projects import ADR_PATH

FOLLOW = f"sed -i s,src/,lib/, {ADR_PATH}"


@pytest.mark.parametrize("move", ["git mv src lib", "mv src lib", "cp -r src lib && rm -r src"])
def test_the_rule_follows_unasked_and_old_debt_stays_old(agent, move):
    assert agent.sh(move) == "catch"
    assert "src/** is left empty" in agent.held()
    assert agent.sh("git add -A && git commit -qm move") == "block"
    assert agent.sh(FOLLOW) == "allow"
    assert agent.held() == ""
    assert agent.sh("git add -A && git commit -qm move") == "allow"
    assert agent.write("lib/new.py", "import legacy_client\n") == "block"


def test_the_rule_follows_a_move_that_the_branch_has_committed(project, agent):
    project.sh("git switch -qc topic && git mv src lib && git commit -qm move")
    agent.turn()
    assert agent.sh(FOLLOW) == "allow"
    assert agent.sh("git commit -qam follow") == "allow"
