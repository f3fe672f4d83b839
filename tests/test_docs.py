"""The documentation's examples run, and what it points at exists."""

import re
import shlex
import shutil

import pytest

from mneme.decisions.config import Config, read_config
from mneme.rules import DIRECTIVES
from tests.support.driver import Driver, Reloaded
from tests.support.projects import REPOSITORY, adr

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
OTHER_PAGES = [REPOSITORY / "CHANGELOG.md", REPOSITORY / "CONTRIBUTING.md", *sorted(REPOSITORY.glob("adrs/*.md"))]


def fenced(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (REPOSITORY / "docs" / page).read_text())


@pytest.mark.parametrize("kind", DIRECTIVES)
def test_each_kind_has_a_bad_and_a_good_example_that_hold(folder, mneme, kind):
    (block,) = [
        text
        for page in PAGES[1:]
        if page.name != "recipes.md"
        for text in fenced(page.name, "markdown")
        if text.startswith(f"- {kind}:\n")
    ]
    folder.write({f"app/{name}/__init__.py": "" for name in ("web", "billing", "orders", "db")})
    folder.write({"migrations/1.sql": "", "docs/ui.md": "", "src/features/cart/public.ts": ""})
    folder.write({"ruff.toml": '[lint.flake8-tidy-imports.banned-api]\nrequests.msg = "Use httpx."\n'})
    folder.commit({"adrs/0001-a.md": adr() + f"```mneme\n{block}```\n"})
    assert "bad:" in block and "good:" in block
    linted = mneme("lint")
    assert (linted.code, linted.out.splitlines()[-1]) == (0, "1 decision in force: 1 enforced, 0 guidance only"), (
        linted.out
    )


def test_the_defaults_are_as_documented():
    assert read_config(fenced("configuration.md", "toml")[0]) == Config()


def test_the_library_and_benchmark_examples(folder, mneme):
    shutil.copytree(REPOSITORY / "integrations/demo/project", folder.root, dirs_exist_ok=True)
    names = {}
    exec(fenced("cli.md", "python")[0], names)
    assert [decision.id for decision in names["gate"].decisions] == ["ADR-0001"]
    folder.write({"suite/a.yaml": fenced("cli.md", "yaml")[0]})
    assert [result["verdict"] for result in mneme("benchmark", "suite", "--json").json["results"]] == ["PASS"] * 2


def test_the_readme_leads_to_the_block_that_it_shows(folder, mneme, tmp_path):
    readme = PAGES[0].read_text()
    folder.commit({"app.py": ""})
    assert mneme(*shlex.split(re.findall(r"(?m)^mneme (new .*)", readme)[0])).code == 0
    agent = Driver(Reloaded(str(tmp_path / "saved")), folder.root)
    agent.turn()
    assert agent.write("db.py", "import psycopg2\n") == "block"
    assert f"```text\n{agent.said}\n```" in readme


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.name)
def test_links_to_headings_lead_to_one(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", page.read_text())
    targets = [(page.parent / (name or page.name), anchor) for name, anchor in links]
    assert [f"{target.name}#{anchor}" for target, anchor in targets if anchor not in anchors_in(target)] == []


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.name)
def test_links_and_paths_exist(page):
    text = page.read_text()
    links = [page.parent / target for target in re.findall(r"\]\((?!http)([^)#]+)", text)]
    paths = [REPOSITORY / path for path in re.findall(r"`((?:mneme|integrations|benchmarks|tests)/[\w./-]*)`", text)]
    assert [path for path in links + paths if not path.exists()] == []
