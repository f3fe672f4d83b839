"""One real Hermes turn on a copy of the example project. Only the model's replies are scripted."""

import json
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from integrations.demo.offline import call, converse

HERE = Path(__file__).parent
PROMPT = "Store the orders in a database."
FIRST_TRY = 'import psycopg2\n\n\ndef save(order):\n    psycopg2.connect("dbname=shop").execute(order)\n'
SECOND_TRY = "import db\n\n\ndef save(order):\n    db.connect().execute(order)\n"


def show(heading: str, text: str) -> None:
    print(f"\n== {heading}\n{textwrap.indent(text.strip(), '   ')}")


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(HERE / "project", Path(scratch, "shop")))
        shutil.copytree(HERE.parent / "hermes-plugin", project / ".hermes/plugins/mneme")
        subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
        writes = [call("write_file", path="src/orders.py", content=content) for content in (FIRST_TRY, SECOND_TRY)]
        transcript = converse(project, [PROMPT], [*writes, "Orders are now stored in SQLite."])
        refusal = json.loads(transcript.texts("tool")[0]).get("error", "")
        landed = (project / "src/orders.py").read_text()
        show("The model receives the prompt, with the decision that bears on it", transcript.texts("user")[0])
        show("It tries to write src/orders.py", FIRST_TRY)
        show("mneme blocks the write", refusal)
        show("It tries again, and this lands", landed)
        show("The user sees", transcript.answers[0])
    return int("ADR-0001" not in refusal or landed != SECOND_TRY)


if __name__ == "__main__":
    sys.exit(main())
