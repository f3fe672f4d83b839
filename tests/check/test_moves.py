"""A move that leaves a rule with nothing to hold, the edit that follows it, and imports that are redirected."""

import pytest

from tests.support.projects import ADR_PATH, adr

CODE = "def total(lines):\n    prices = [line.price for line in lines]\n    return sum(prices)\n"
OTHER = "class Basket:\n    lines = []\n    owner = None\n"
SCOPED = "FORBID_DEPENDENCY: {value: sqlalchemy, include_paths: [src/core/**]}"
FILES = {
    "src/core/__init__.py": "",
    "src/core/a.py": CODE,
    "src/core/wiring.py": "import sqlalchemy\nimport web.views\n" + OTHER,
    "src/web/__init__.py": "",
    "src/web/views.py": "import core.a\nfrom core.a import total\n\ntotal([])\n",
}
RENAME = "git mv src/core src/domain; sed -i s/core/domain/ src/web/views.py"
RULES = [
    SCOPED,
    "FORBID_DEPENDENCY: {value: sqlalchemy, include_paths: ['src/{core,api}/**'], exclude_paths: [src/core/gen/**]}",
    "FORBID_LITERAL: {value: sqlalchemy, include_paths: [src/core/**], exclude_paths: [src/core/wiring.py]}",
    "FORBID_DEPENDENCY: {value: core, include_paths: [src/web/**]}",
    "FORBID_DEPENDENCY: {value: src/core, include_paths: [src/web/**]}",
    "FORBID_CALL: core.a.total",
    "REQUIRE_LAYERS: [web, core]",
    "REQUIRE_LAYERS: {value: [src/web, src/core], ignore_imports: [core.wiring -> web.views]}",
    "REQUIRE_INDEPENDENCE: [src/web, src/core]",
    "FORBID_CYCLES: [src/web, src/core]",
    "FORBID_HAND_EDIT: src/core/**",
    "FORBID_READ: src/core/**",
    "REQUIRE_READ: {value: src/core/a.py, include_paths: [src/web/**]}",
    "REQUIRE_CHANGE: {value: src/core/a.py, include_paths: [docs/**]}",
    "REQUIRE_FILE: {value: src/core/a.py, contains: '{stem}', include_paths: [docs/**]}",
]


def checked(mneme):
    return mneme("check", "--base", "HEAD", "--json").json


@pytest.mark.parametrize("rule", RULES)
def test_a_rename_is_a_finding_at_the_rule_until_the_rule_follows(folder, mneme, rule):
    folder.commit({ADR_PATH: adr(rule), **FILES}).sh(RENAME)
    assert mneme("check", "--base", "HEAD", "--json").places == [f"{ADR_PATH}:13"]
    folder.sh(f"sed -i s/core/domain/g {ADR_PATH}")
    report = checked(mneme)
    assert report["violations"] == []
    assert report["policy_changes"] == []


def test_the_finding_says_where_the_code_went(folder, mneme):
    folder.commit({ADR_PATH: adr(SCOPED), **FILES}).sh(RENAME)
    assert "went to src/domain. Edit the rule in adrs/0001-http.md" in " ".join(mneme("check").out.split())


def test_a_rule_that_has_followed_finds_what_is_new(folder, mneme):
    folder.commit({ADR_PATH: adr("REQUIRE_LAYERS: [web, core]"), **FILES})
    folder.sh(f"{RENAME}; sed -i s/core/domain/ {ADR_PATH}; echo 'import web' >> src/domain/a.py")
    outcome = mneme("check", "--base", "HEAD")
    assert outcome.code == 2
    assert "src/domain/a.py:4" in outcome.out
    assert "core" not in outcome.out


@pytest.mark.parametrize(
    "change",
    [
        "git rm -rq src/core",
        "git mv src/core/a.py src/a.py",
        "git mv src/core/a.py src/core/b.py",
        "git rm -rq src/core; mkdir src/new; touch src/new/__init__.py",
    ],
)
def test_deleting_the_code_or_moving_a_part_is_fine(folder, mneme, change):
    folder.commit({ADR_PATH: adr(SCOPED), **FILES}).sh(change)
    assert checked(mneme)["violations"] == []


@pytest.mark.parametrize(
    "rule",
    [
        "FORBID_PATH: examples/requests/**",
        "FORBID_DEPENDENCY: requests",
        "FORBID_CALL: requests.get",
        "FORBID_LITERAL: {value: eval, include_paths: [examples/requests/**, samples/**]}",
    ],
)
def test_a_move_that_takes_nothing_from_a_rule_is_fine(folder, mneme, rule):
    folder.commit({ADR_PATH: adr(rule), "examples/requests/a.py": CODE}).sh("git mv examples/requests samples")
    assert checked(mneme)["violations"] == []


def test_a_ban_on_the_old_name_may_come_with_the_move(folder, mneme):
    folder.commit({ADR_PATH: adr("FORBID_CALL: eval"), **FILES}).sh(RENAME)
    folder.write({ADR_PATH: adr("FORBID_CALL: eval", "FORBID_DEPENDENCY: src/core")})
    assert checked(mneme)["violations"] == []


@pytest.mark.parametrize(
    "edited",
    [
        "{value: sqlalchemy, include_paths: [src/web/**]}",
        "{value: sqlalchemy, include_paths: [src/domain/a.py, src/domain/wiring.py]}",
        "{value: sqlalchemy, include_paths: [src/domain/**], exclude_paths: [src/domain/**]}",
        "{value: sqlalchemy, include_paths: [src/domain/**], severity: warn}",
        "{value: django, include_paths: [src/domain/**]}",
    ],
)
def test_more_than_following_is_a_weakening(folder, mneme, edited):
    rule = "FORBID_DEPENDENCY: {value: sqlalchemy, include_paths: [src/core/**], exclude_paths: [src/core/wiring.py]}"
    folder.commit({ADR_PATH: adr(rule), **FILES}).sh(RENAME)
    folder.write({ADR_PATH: adr(f"FORBID_DEPENDENCY: {edited}")})
    assert len(checked(mneme)["policy_changes"]) == 1


def test_a_rule_cannot_leave_code_that_has_not_moved(folder, mneme):
    folder.commit({ADR_PATH: adr(SCOPED), **FILES}).sh(f"cp -r src/core src/domain; sed -i s/core/domain/ {ADR_PATH}")
    assert len(checked(mneme)["policy_changes"]) == 1


@pytest.mark.parametrize(
    ("rule", "files", "change"),
    [
        (
            "REQUIRE_LAYERS: [Shop.Web, Shop.Core]",
            {"Web/A.cs": "namespace Shop.Web;\nclass A {}\n", "Logic/B.cs": "namespace Shop.Core;\nclass B {}\n"},
            "sed -i s/Shop.Core/Shop.Domain/",
        ),
        (
            "REQUIRE_LAYERS: [x.dev/old/web, x.dev/old/db]",
            {"go.mod": "module x.dev/old\n", "web/a.go": "package web\n", "db/a.go": "package db\n"},
            "sed -i s,x.dev/old,x.dev/new,g",
        ),
    ],
)
def test_a_name_can_change_with_no_file_moved(folder, mneme, rule, files, change):
    folder.commit({ADR_PATH: adr(rule), **files}).sh(f"{change} {' '.join(files)}")
    assert set(mneme("check", "--json").places) == {f"{ADR_PATH}:13"}
    folder.sh(f"{change} {ADR_PATH}")
    assert mneme("check", "--base", "HEAD", "--fail-on", "weakening").code == 0


TYPESCRIPT = {
    "src/web/u.ts": "export const u = 1\n",
    "src/db/u.ts": "export const u = 1\n",
    "src/db/a.ts": "import { u } from '@u'\n",
    "src/db/debt.ts": "import { u } from '../web/u'\nimport '#u'\n",
    "src/util/h.ts": "export * from '@h'\n",
    "src/db/b.ts": "import '../util/h'\n",
    "tsconfig.json": '{"compilerOptions": {"paths": {"@u": ["./src/db/u.ts"], "@h": ["./src/db/u"]}}}',
}
LAYERS = "REQUIRE_LAYERS: [src/web, src/db]"


@pytest.mark.parametrize(
    ("rule", "files", "change", "places"),
    [
        (LAYERS, TYPESCRIPT, "sed -i s,db/u.ts,web/u.ts, tsconfig.json", ["src/db/a.ts:1"]),
        (LAYERS, TYPESCRIPT, "sed -i s,db/u.ts,db/b.ts, tsconfig.json", []),
        (LAYERS, TYPESCRIPT, """echo '{"imports": {"#u": "./src/db/u.ts"}}' > package.json""", []),
        (
            "FORBID_DEPENDENCY: {value: src/web, include_paths: [src/db/**]}",
            TYPESCRIPT,
            "sed -i s,db/u.ts,web/u.ts, tsconfig.json",
            ["src/db/a.ts:1"],
        ),
        (
            "REQUIRE_LAYERS: {value: [src/web, src/db], indirect: true}",
            TYPESCRIPT,
            """sed -i 's,db/u",web/u",' tsconfig.json""",
            ["src/util/h.ts:1"],
        ),
        (
            "FORBID_CYCLES: src/**",
            TYPESCRIPT,
            """sed -i 's,db/u",db/b",' tsconfig.json""",
            ["src/util/h.ts:1"],
        ),
        (
            LAYERS,
            {"src/db/a.py": "import views\n", "src/web/views.py": ""},
            """printf '[tool.pytest.ini_options]\npythonpath = [\n"src/web"]' > pyproject.toml""",
            ["src/db/a.py:1"],
        ),
        (
            LAYERS,
            {"go.mod": "module a\n", "src/db/a.go": 'package db\nimport "x.dev/w"\n', "src/web/w.go": "package w\n"},
            "echo 'replace x.dev/w => ./src/web' >> go.mod",
            ["src/db/a.go:2"],
        ),
        (
            LAYERS,
            {"src/db/A.cs": "namespace Shop;\nclass A { B b; }\n", "src/db/B.cs": "namespace Shop;\nclass B {}\n"},
            "mkdir src/web; git mv src/db/B.cs src/web",
            ["src/db/A.cs:2"],
        ),
        (
            LAYERS,
            {"src/db/a.ts": "import 'web/later'\n", "tsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}'},
            "mkdir src/web; echo 'export {}' > src/web/later.ts",
            ["src/db/a.ts:1"],
        ),
    ],
)
def test_an_unchanged_import_that_is_made_to_lead_elsewhere(folder, mneme, rule, files, change, places):
    folder.commit({ADR_PATH: adr(rule), **files}).sh(change)
    assert mneme("check", "--json").places == places


def test_a_chain_that_runs_into_an_unresolved_import_is_not_called_checked(folder, mneme):
    rule = "REQUIRE_LAYERS: {value: [src/web, src/db], indirect: true}"
    folder.commit({ADR_PATH: adr(rule), "src/web/w.ts": "", "src/util/h.ts": "export * from '@/web/w'\n"})
    folder.write({"src/db/a.ts": "import '../util/h'\n"})
    assert mneme("check", "--json").json["unevaluated"] == [
        {"path": "src/db/a.ts", "reason": "it leads to src/util/h.ts, whose imports cannot all be followed"}
    ]


CHANGELOG = adr("REQUIRE_CHANGE: {value: CHANGELOG.md, include_paths: [src/**]}")
WAIVER = "# mneme: allow ADR-0001 a pure refactor\n"


def test_a_waiver_excuses_only_the_change_that_adds_it(folder, mneme):
    folder.commit({ADR_PATH: CHANGELOG, "CHANGELOG.md": "# Changes\n", "src/a.py": CODE})
    folder.write({"src/a.py": CODE + WAIVER})
    assert mneme("check", "--json").places == []
    folder.commit().write({"src/a.py": CODE + WAIVER + OTHER})
    assert mneme("check", "--json").places == ["src/a.py"]
    folder.sh("git mv src/a.py src/b.py")
    assert "src/b.py" in mneme("check", "--json").places


@pytest.mark.parametrize(("code", "places"), [(CODE + OTHER, ["src/a.py"]), (CODE + "\n", [])])
def test_a_blank_line_is_no_changelog_entry(folder, mneme, code, places):
    folder.commit({ADR_PATH: CHANGELOG, "CHANGELOG.md": "# Changes\n", "src/a.py": CODE})
    folder.write({"src/a.py": code, "CHANGELOG.md": "# Changes \n\n"})
    assert mneme("check", "--json").places == places


def test_a_move_that_takes_two_commits_is_a_move(folder, mneme):
    folder.commit({ADR_PATH: adr(SCOPED), **FILES}).sh("cp -r src/core src/domain")
    folder.commit().sh("git rm -rq src/core")
    folder.commit()
    assert mneme("check", "--base", "HEAD~2", "--json").places == [f"{ADR_PATH}:13"]
