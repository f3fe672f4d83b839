"""`mneme init`'s questions. Windows has no pseudo-terminal for a test to open, so the answers come through a pipe."""

import os
import subprocess
import sys

AS_ON_A_TERMINAL = """
import sys
from mneme.cli.main import main

sys.stdin.isatty = sys.stdout.isatty = lambda: True
sys.exit(main(["init"]))
"""


def test_it_walks_from_nothing_to_rules_that_block(folder, mneme):
    folder.commit({"AGENTS.md": "- Use pnpm, never npm.\n", "a.py": ""})
    packs, drafts, agent, the_rest = ["y", "n", "n", "n"], ["y"], ["none"], ["y"] * 4
    answers = "".join(f"{answer}\r\n" for answer in [*packs, *drafts, *agent, *the_rest]).encode()
    done = subprocess.run([sys.executable, "-c", AS_ON_A_TERMINAL], input=answers, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"== 6 of 6: The doctor" in done.stdout
    assert os.listdir(folder.root / ".mneme/shared") == ["safe-git"]
    assert mneme("check", "--command", "npm i").code == 2
