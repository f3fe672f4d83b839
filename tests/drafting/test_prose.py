"""Sentences that ban a named thing become rules, and all others get silence. The cases are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mneme.drafting import prose
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import EmptyTree

TREE = EmptyTree("/").with_pending(
    dict.fromkeys(["gen/a.ts", "db/migrations/1.sql", "web/src/routes.gen.ts", "src/config/a.ts"], "")
)


def drafts(text, path="AGENTS.md"):
    return list(prose.translate(TextFile(path, text), TREE))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use pnpm, never npm.", ["FORBID_COMMAND npm"]),
        ("Package manager: pnpm (never npm/yarn)", ["FORBID_COMMAND npm", "FORBID_COMMAND yarn"]),
        ("Use `vitest`, not `jest`.", ["FORBID_COMMAND jest", "FORBID_DEPENDENCY jest"]),
        ("Never edit generated files (`gen/**`).", ["FORBID_HAND_EDIT gen/**"]),
        ("`os.popen()` is deprecated; use `subprocess.run()`.", ["FORBID_CALL os.popen"]),
        ("`gen/` is generated and must not be edited by hand.", ["FORBID_HAND_EDIT gen/**"]),
        ("Don't use `print()` for logging: it is lost when the app is frozen.", ["FORBID_CALL print"]),
        ("Always use **pnpm** \u2014 never npm or yarn.", ["FORBID_COMMAND npm", "FORBID_COMMAND yarn"]),
        ("Never run `cargo fmt` (the code is not formatted).", ["FORBID_COMMAND cargo fmt"]),
        ("Don\u2019t use `pip install <package>`; use `uv add`.", ["FORBID_COMMAND pip install"]),
        ("Use `httpx` instead of `requests` for HTTP calls.", ["FORBID_DEPENDENCY requests"]),
        ("Instead of `moment`, use `dayjs`.", ["FORBID_DEPENDENCY moment"]),
        ("The `left-pad` package is banned.", ["FORBID_DEPENDENCY left-pad"]),
        ("**Never** use `sys.exit()` - always raise `Exit`.", ["FORBID_CALL sys.exit"]),
        ("- No `console.log` \u2014 use the logger.", ["FORBID_CALL console.log"]),
        ("Do NOT use `ngClass`, use `class` bindings instead", [r"FORBID_PATTERN \bngClass\b"]),
        (
            "Do not edit `gen/`, `routes.gen.ts`, or secrets.",
            ["FORBID_HAND_EDIT gen/**", "FORBID_HAND_EDIT web/src/routes.gen.ts"],
        ),
        ("`gen/` is built by the compiler. Never edit it by hand.", ["FORBID_HAND_EDIT gen/**"]),
        ("Never modify existing migrations in `db/migrations`.", ["FREEZE_PATH db/migrations/**"]),
        (
            "Never run the following:\n\n- `make deploy`: it is for CI\n- `make wipe`",
            ["FORBID_COMMAND make deploy", "FORBID_COMMAND make wipe"],
        ),
        ("## Forbidden libraries\n\n- `axios`", ["FORBID_DEPENDENCY axios"]),
        ("## Don't\n\n- Use `eval()`\n- Run `git rebase`", ["FORBID_CALL eval", "FORBID_COMMAND git rebase"]),
        ("The following commands are forbidden:\n\n- `make a`", ["FORBID_COMMAND make a"]),
        ("No `console.*` - use the logger.", [r"FORBID_PATTERN \bconsole\.\w+\("]),
        ("Don't call `cargo fmt` directly.", ["FORBID_COMMAND cargo fmt"]),
        ("Use Bun, never NPM.", ["FORBID_COMMAND npm"]),
        ("Do not commit `it.only`.", [r"FORBID_PATTERN \bit\.only\b"]),
        ("Calls to `Math.random()` are forbidden.", ["FORBID_CALL Math.random"]),
        ("`strcpy` must not be used.", ["FORBID_CALL strcpy"]),
        ("Use `slice()` instead of `String.substr()`.", [r"FORBID_PATTERN \.substr\("]),
        ("Never call `Date.now()`.", ["FORBID_CALL Date.now"]),
        ("Never call `localStorage`.", [r"FORBID_PATTERN \blocalStorage\b"]),
        ("Don't use `json()`.", ["FORBID_CODE json($$$)"]),
        ("Do not run `rails credentials`.", ["FORBID_COMMAND rails credentials", "FORBID_COMMAND rails credentials:*"]),
        ("**Forbidden:** `@chains/*`, `tracer`", ["FORBID_DEPENDENCY @chains/*", "FORBID_DEPENDENCY tracer"]),
        ("Run `make check` before committing.", ["REQUIRE_COMMAND make check"]),
        (
            "**Important**: always run `make a` and `make b` before you commit!",
            ["REQUIRE_COMMAND make a", "REQUIRE_COMMAND make b"],
        ),
        ("`cargo test` must pass before pushing.", ["REQUIRE_COMMAND cargo test"]),
        ("Before committing, run:\n\n- `make a`\n- `make b` if you changed the docs", ["REQUIRE_COMMAND make a"]),
        ("NEVER commit or push unless explicitly asked.", ["FORBID_COMMAND git commit", "FORBID_COMMAND git push"]),
        ("Do not create a pull request unless the user asks you to.", ["FORBID_COMMAND gh pr create"]),
        ("Always run `cargo build` with `--locked`.", ["FORBID_COMMAND cargo build"]),
        ("Tools: `uv run --frozen <tool>`. Always pass `--frozen` so the lock stays.", ["FORBID_COMMAND uv run"]),
        ("Check types with `pnpm check`, never with `tsc`.", ["FORBID_COMMAND tsc"]),
    ],
)
def test_a_flat_ban_is_drafted(text, expected):
    assert [f"{draft.kind} {draft.fields['value']}" for draft in drafts(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Don't use `sudo()` unless necessary.",
        "Never run `npm run smoke` against production.",
        "If `pnpm` is missing, use `corepack` instead of `npm`.",
        "Never use `console.log` in tasks.",
        "Handlers must not call `db.query()`.",
        "In components, never call `fetch()`.",
        "Do not use `any`. The exception is generated code.",
        "Do not forget to run `make test`.",
        "Use `interface` instead of `type` for object shapes.",
        "Name files in `snake_case`, not `camelCase`.",
        "You can use `yarn` instead of `npm`.",
        "Do not edit `missing.txt`.",
        "When releasing, do not run these:\n\n- `make clean`",
        "# T\n\n## Considered options\n\n- Never use `requests`.",
        "```\nNever use `requests`.\n```",
        "There is no `Makefile` here.",
        "Use `useA` over `useB`; use `useB` for optional parts.",
        "Use `cp` to `backup_dir`.",
        "Response schemas:\n\n- Use `.nullish()` instead of `.optional()`",
        "`gen/` holds the code that generates the templates. The files there are artifacts - do not edit them.",
        "Forms refetch often. Use `useState` for defaults instead of `useEffect`.",
        "Response schemas (from providers): use `.nullish()` instead of `.optional()`",
        "No global `fetch` - use undici's `fetch`.",
        "On Windows, use `py` instead of `python3`.",
        "In server components:\n\n- Never use `useState`",
        "## When writing migrations\n\n- Never import `app.models`.",
        "No `console.log`. It is fine in scripts.",
        "Never use `os.environ`; only the settings module may.",
        "~~Never use `bun`~~",
        "The job calls `twine`, never `uv publish`.",
        "CI uses `npm ci`, not `npm install`.",
        "Use `logger.warning` rather than `logger.error` for retries.",
        "Evals in `evals/` must be run with `pnpm evals` (not `pnpm test`)",
        "## Anti-patterns\n\n- Using `axios` instead of `ky`",
        "Never commit `node_modules`.",
        "Never use `Array.push()`.",
        "Forbidden: `@latest` syntax",
        "Pin the version with `uses`, never `latest`.",
        "Use a tag such as `v1`, never `edge`.",
        "Never create `utils_v2.py`.",
        "Do not edit files like `gen/a.ts`.",
        "For example:\n\n- Never create `notes.md`",
        "If the build fails, stop. Do not run `make clean`.",
        "Do not run `make clean` once the server is up.",
        "Run `make docs` before committing changes to the manual.",
        "Run `make a` or `make b` before committing.",
        "If you changed the schema, run `make gen` before committing.",
        "Run `pytest <file>` before committing.",
        "## Before committing\n\n- `make clean`",
        "Never commit secrets unless asked.",
        "Do not push to main unless asked.",
        "Always pass `--frozen`.",
        "Always use `--force-with-lease` with `git push`.",
        "Always pass `--frozen` to `uv run` in CI.",
    ],
)
def test_anything_else_is_left_alone(text):
    assert drafts(text) == []


@pytest.mark.parametrize(
    ("path", "text", "field", "expected"),
    [
        ("AGENTS.md", "No `process.env` outside `src/config/`.", "exclude_paths", "src/config/**"),
        ("AGENTS.md", "`app.db` must not import `app.web`.", "include_paths", "**/app/db/**"),
        ("AGENTS.md", "Never use `mock` in tests.", "include_paths", "**/test_*.py"),
        ("web/AGENTS.md", "Never use `axios`.", "include_paths", "web/**"),
        (".cursor/rules/a.mdc", "---\nglobs: *.tsx\n---\nNever use `axios`.", "include_paths", "**/*.tsx"),
        ("AGENTS.md", "Never import from `@a/sdk`; use `@a/sdk/v3`.", "except", "@a/sdk/v3"),
        ("AGENTS.md", "- Use `uv`.\n- Never use `python` directly.", "unless", "uv run"),
        ("AGENTS.md", "Use `python3`, not `python`.", "unless", "python3"),
        ("AGENTS.md", "Prefer `dayjs` over `moment`.", "severity", "note"),
        ("AGENTS.md", "Avoid `moment`.", "severity", "note"),
        ("AGENTS.md", "Never run `git rebase` unless the user asks for it.", "severity", "ask"),
        ("AGENTS.md", "Do not commit without explicit permission.", "severity", "ask"),
        ("AGENTS.md", "Before opening a PR, run `make check`.", "before", "gh pr create"),
        ("web/AGENTS.md", "Run `pnpm lint` before you push.", "include_paths", "web/**"),
        ("AGENTS.md", "Always pass `--frozen` to `uv run`.", "unless", "--frozen"),
        ("HERMES.md", "Never use `glob.glob()`; use `rglob('**/*.py')`.", "instead", "`rglob('**/*.py')`"),
        ("AGENTS.md", "Only `gen/` may import `grpc`.", "exclude_paths", "gen/**"),
        ("AGENTS.md", "`grpc` may only be imported in `gen/`.", "exclude_paths", "gen/**"),
        ("AGENTS.md", "Never use `print()` in Python code.", "include_paths", "**/*.{py,pyi,pyw}"),
        ("AGENTS.md", "Never read `process.env` directly. Use `config/a.ts`.", "exclude_paths", "src/config/a.ts"),
    ],
)
def test_a_rule_is_no_wider_than_its_sentence(path, text, field, expected):
    (draft,) = drafts(text, path)
    assert expected in draft.fields[field]


def test_a_plain_word_is_a_package_only_if_the_project_has_one_of_the_two():
    tree = TREE.with_pending({"package.json": '{"dependencies": {"dayjs": "1"}}'})
    text = "- Use `dayjs`, not `luxon`.\n- Use `left`, not `right`."
    assert [draft.fields["value"] for draft in prose.translate(TextFile("AGENTS.md", text), tree)] == ["luxon"]


@pytest.mark.parametrize(
    ("sentence", "bad", "good"),
    [
        ("Don't use `json()`.", ("a.tsx", "import { json } from 'x'\njson(1)"), ("a.tsx", "response.json()")),
        (
            "Never use the `icon` helper.",
            ("a.erb", '<%= icon "cart" %>'),
            ("a.rb", "t.string :icon\nrow.icon\nf(icon: 1)"),
        ),
    ],
)
def test_a_name_is_caught_where_it_is_used_and_nowhere_else(folder, mneme, sentence, bad, good):
    folder.commit({"AGENTS.md": sentence})
    mneme("draft", "--write")
    mneme("accept", "--all")
    folder.write(dict([good]))
    assert mneme("check").code == 0
    folder.write(dict([bad]))
    assert mneme("check").code == 2


def test_a_title_names_only_what_is_enforced():
    (draft,) = drafts("- FORBIDDEN: `uv pip install`, `@latest` syntax")
    assert draft.origin.title == "Do not use `uv pip install`"


def test_only_the_sentence_that_bans_is_quoted():
    (draft,) = drafts("We like tests. Never use **`requests`**. Write plainly.")
    assert draft.origin.quotation == "Never use `requests`."


WORDS = [
    "Never ",
    "use ",
    "edit ",
    "`a`",
    "`a.b()`",
    "`gen/`",
    "`[`",
    ", ",
    "not ",
    "(",
    ")",
    ":\n",
    "- ",
    "in ",
    ". ",
    "§0",
    "`",
    " is banned",
    "\n\n",
]


@given(st.lists(st.sampled_from(WORDS), max_size=15).map("".join))
def test_each_draft_of_any_text_cites_a_line_of_it(text):
    assert all(1 <= draft.origin.line <= text.count("\n") + 1 for draft in drafts(text))
