"""Git as people have it, through `mneme check` and the library."""

import ctypes
import hashlib
import os
import shutil
import subprocess

import pytest

from mneme import FileChange, Gate
from mneme.workspace.git.merges import other_sides
from mneme.workspace.git.repository import Repository
from tests.support.projects import ADR_PATH, BAD, Folder, adr, places

RULES = adr("FORBID_CALL: eval", "FORBID_DEPENDENCY: requests", "FREEZE_PATH: vault/**")
BODY = "".join(f"line_{n} = {n}\n" for n in range(8))


@pytest.fixture
def repo(folder):
    return folder.commit({ADR_PATH: RULES, "a.py": BODY, "clash.txt": "base\n", "vault/1.sql": "one\n"})


@pytest.fixture
def git_runs(monkeypatch):
    """The subcommand of each git process that mneme starts."""
    runs, execute = [], Repository._execute

    def counting(self, *args, **options):
        runs.append(args)
        return execute(self, *args, **options)

    monkeypatch.setattr(Repository, "_execute", counting)
    return runs


def diverge(repo, ours, theirs, command="git merge theirs"):
    repo.sh("git checkout -qb theirs")
    repo.commit({"clash.txt": "theirs\n", **theirs}).sh("git checkout -q main")
    repo.commit({"clash.txt": "ours\n", **ours}).sh(f"! {command}; echo both > clash.txt; git add clash.txt")


def findings(mneme):
    staged, on_disk = mneme("check", "--staged", "--json"), mneme("check", "--json")
    assert (staged.places, staged.code) == (on_disk.places, on_disk.code)
    return staged.places


COMMANDS = [
    "git merge theirs",
    "git merge --squash theirs",
    "git cherry-pick theirs",
    "git cherry-pick --no-commit theirs",
    "git rebase main theirs",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_both_sides_additions_add_up_and_no_further(repo, mneme, command):
    diverge(repo, {"a.py": "eval(x)\n" + BODY}, {"a.py": BODY + "eval(x)\n", "b.py": "import requests\n"}, command)
    assert findings(mneme) == []
    repo.write({"a.py": repo.read("a.py").replace("line_4", "eval(x)\nline_4")}).sh("git add -A")
    assert findings(mneme) == ["a.py:6"]


def test_a_line_that_they_edited_excuses_no_second_one(repo, mneme):
    repo.commit({"a.py": "eval(a)\n" + BODY})
    diverge(repo, {}, {"a.py": "eval(b)\n" + BODY})
    repo.write({"a.py": "eval(b)\n" + BODY + "eval(c)\n"}).sh("git add -A")
    assert findings(mneme) == ["a.py:10"]


def test_a_cherry_pick_brings_only_its_own_change(repo, mneme):
    repo.sh("git checkout -qb theirs")
    repo.commit({"a.py": "import requests\n" + BODY})
    repo.commit({"a.py": "import requests\n" + BODY + "eval(x)\n", "clash.txt": "theirs\n"}).sh("git checkout -q main")
    repo.commit({"clash.txt": "ours\n"}).sh("! git cherry-pick theirs; git checkout theirs -- a.py clash.txt")
    assert findings(mneme) == ["a.py:1"]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_conflict_markers_and_their_resolution(repo, mneme, style):
    repo.commit({"a.py": "def f(a):\n    return eval(a)\n"}).sh(f"git config merge.conflictStyle {style}")
    ours, theirs = "def f(a):\n    return eval(a, {})\n", "def f(a):\n    import requests\n    return eval(a.strip())\n"
    diverge(repo, {"a.py": ours}, {"a.py": theirs})
    assert "<<<<<<<" in repo.read("a.py")
    outcome = mneme("check", "--json")
    assert (outcome.places, outcome.json["unevaluated"], findings(mneme)) == ([], [], [])
    repo.write({"a.py": repo.read("a.py") + "eval(z)\n"})
    assert len(mneme("check", "--json").places) == 1
    repo.write({"a.py": "def f(a):\n    import requests\n    return eval(a.strip(), {})\n"}).sh("git add -A")
    assert findings(mneme) == []


def test_a_rule_against_conflict_markers_still_sees_them(repo, mneme):
    repo.commit({ADR_PATH: adr("FORBID_PATTERN: ^<{7}")})
    diverge(repo, {"a.py": "x = 1\n"}, {"a.py": "x = 2\n"})
    assert mneme("check", "--json").places == ["a.py:1"]


def test_their_debt_follows_a_file_that_we_renamed(repo, mneme):
    diverge(repo, {"a.py": None, "z.py": BODY}, {"a.py": BODY + "import requests\n"})
    assert ("requests" in repo.read("z.py"), findings(mneme)) == (True, [])


def test_their_new_file_follows_a_folder_that_we_renamed(repo, mneme):
    repo.commit({"old/a.py": "a = 1\n", "old/b.py": "b = 2\n"})
    ours = {"old/a.py": None, "old/b.py": None, "new/a.py": "a = 1\n", "new/b.py": "b = 2\n"}
    diverge(repo, ours, {"old/c.py": "import requests\n"})
    repo.write({"new/d.py": "import requests\n"}).sh("git add -A; test -e new/c.py")
    assert findings(mneme) == ["new/d.py:1"]


def test_their_debt_follows_a_function_that_we_moved(repo, mneme):
    function = "def run(text):\n    code = text.strip()\n    return {}\n"
    repo.commit({"a.py": BODY + function.format("code"), "b.py": "y = 2\n"})
    ours = {"a.py": BODY, "b.py": "y = 2\n" + function.format("code")}
    diverge(repo, ours, {"a.py": BODY + function.format("eval(code)")})
    repo.write({"a.py": BODY, "b.py": "y = eval(z)\n" + function.format("eval(code)")}).sh("git add -A")
    assert findings(mneme) == ["b.py:1"]


def test_their_import_follows_a_module_that_we_renamed(repo, mneme):
    rule = "FORBID_DEPENDENCY:\n    value: app.services\n    include_paths: [app/infra/**]"
    repo.commit({ADR_PATH: adr(rule), "app/services/conf.py": "LIMIT = 1\n", "app/infra/a.py": ""})
    ours = {"app/services/conf.py": None, "app/services/settings.py": "LIMIT = 1\n"}
    diverge(repo, ours, {"app/infra/a.py": "from app.services.conf import LIMIT\n"})
    repo.write({"app/infra/a.py": "from app.services.settings import LIMIT\n"}).sh("git add -A")
    assert findings(mneme) == []


def test_what_both_sides_added_alike_excuses_no_second_one(repo, mneme):
    diverge(repo, {"b.py": "eval(x)\n"}, {"b.py": "eval(x)\n"})
    repo.write({"b.py": "eval(x)\neval(x)\n"}).sh("git add -A")
    assert findings(mneme) == ["b.py:2"]


def test_what_landed_in_its_own_file_excuses_no_copy(repo, mneme):
    diverge(repo, {"a.py": "x = 0\n" + BODY}, {"a.py": BODY + "eval(their_text)\n"})
    repo.write({"b.py": "eval(their_text)\n"}).sh("git add -A")
    assert findings(mneme) == ["b.py:1"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git merge --squash theirs", []),
        ("git cherry-pick -n main..theirs", []),
        ("git cherry-pick -n -x theirs; echo 'import requests' > one.py; git add -A", []),
        ("git cherry-pick -n theirs~; git checkout theirs -- two.py", ["two.py:1"]),
        ("git merge --squash theirs; git reset -q; git add -A", ["one.py:1", "two.py:1"]),
    ],
)
def test_commits_that_are_brought_in_with_no_record_of_it(repo, mneme, command, expected):
    repo.sh("git checkout -qb theirs")
    for name in ("one", "two"):
        repo.sh(f"echo 'import requests' > {name}.py; git add -A; git commit -qm 'Add [{name}]'")
    repo.sh(f"git checkout -q main; {command}")
    assert findings(mneme) == expected


@pytest.mark.parametrize("size", [7, 32])
def test_the_two_sides_of_a_stash_conflict_are_one_debt(repo, mneme, size):
    repo.commit({"a.py": "eval(a)\n", ".gitattributes": f"* conflict-marker-size={size}\n"})
    repo.write({"a.py": "eval(a, 1)\neval(b)\n"}).sh("git stash -q")
    repo.commit({"a.py": "eval(a, 2)\n"}).sh("! git stash pop")
    assert mneme("check", "--json").places == ["a.py:5"]


def test_a_decision_in_conflict_is_read_as_this_branch_has_it(repo, mneme):
    diverge(repo, {ADR_PATH: adr("FORBID_CALL: exec")}, {ADR_PATH: adr("FORBID_CALL: print")})
    repo.write({"b.py": "exec(a)\nprint(a)\n"})
    outcome = mneme("check", "--json")
    assert (outcome.places, "merge conflict" in outcome.err) == (["b.py:1"], True)


def test_frozen_files_that_the_other_side_changed(repo, mneme):
    repo.commit({"vault/2.sql": "two\n", "vault/3.sql": "three\n"})
    diverge(repo, {}, {"vault/1.sql": "mended\n", "vault/2.sql": None})
    assert findings(mneme) == []
    repo.write({"vault/1.sql": "mine\n", "vault/3.sql": "mine\n"}).sh("git add -A")
    assert findings(mneme) == ["vault/1.sql", "vault/3.sql"]


def test_their_waiver_is_no_weakening(repo, mneme):
    waived = "eval({})  # mneme: allow ADR-1 trusted\n"
    diverge(repo, {"a.py": waived.format("a") + BODY}, {"a.py": BODY + waived.format("b")})
    assert mneme("check", "--staged", "--fail-on", "weakening").code == 0


def test_an_octopus_and_the_hook_of_a_clean_merge(repo, mneme):
    for name in ("one", "two"):
        repo.sh(f"git checkout -qb {name} main; echo 'import requests' > {name}.py; git add -A; git commit -qm x")
    repo.sh("git checkout -q main; git commit -q --allow-empty -m ours; git merge -q --no-commit one two")
    assert findings(mneme) == []
    repo.write({".git/hooks/pre-merge-commit": "#!/bin/sh\ntouch .git/ran; exec mneme check --staged\n"})
    repo.sh("git merge --abort; chmod +x .git/hooks/pre-merge-commit; git merge -q --no-edit one; test -e .git/ran")


def test_with_no_merge_in_progress_git_is_not_asked(repo, git_runs):
    repo.sh("git rev-parse HEAD > .git/REBASE_HEAD")
    assert (other_sides(str(repo.root), Repository.around(str(repo.root))), git_runs) == ((), [])


ROT13 = "touch ../filter-ran; tr a-z n-za-m"


@pytest.mark.parametrize("scope", ["--local", "--global", "--file ../included"])
def test_a_clean_filter_is_never_run_and_what_it_hides_is_not_called_checked(repo, mneme, monkeypatch, scope):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(shutil.copy(os.environ["GIT_CONFIG_GLOBAL"], repo.root.parent)))
    repo.sh(f"git config include.path ../../included; git config {scope} filter.r=13.clean '{ROT13}'")
    repo.write({".gitattributes": "vault/*.py filter=r=13\n", "vault/a.py": "import requests\n"})
    repo.sh("touch -d '-1 minute' vault/a.py")
    repo.commit().sh("rm ../filter-ran; touch vault/a.py")
    touched = mneme("check", "--json")
    assert (touched.code, touched.json["checked"], touched.json["unevaluated"][0]["path"]) == (0, [], "vault/a.py")
    repo.write({"vault/a.py": "import requests\nx = 1\n", "vault/b.py": "import requests\n"})
    assert mneme("check", "--json").places == ["vault/a.py", "vault/b.py:1"]
    assert not (repo.root.parent / "filter-ran").exists()
    repo.sh("git add -A")
    staged = mneme("check", "--staged", "--json")
    assert (staged.places, staged.json["checked"]) == (["vault/a.py"], [])


def test_decisions_behind_a_filter_are_read_from_the_disk_or_not_at_all(repo, mneme):
    repo.sh("git config filter.r.clean 'tr a-z n-za-m'; echo 'adrs/* filter=r' > .gitattributes")
    repo.sh(f"touch -d '-1 minute' {ADR_PATH}; git add --renormalize .")
    repo.commit().write({"b.py": "eval(x)\n"}).sh("git add b.py")
    assert findings(mneme) == ["b.py:1"]
    repo.write({ADR_PATH: RULES + "\nMore.\n"})
    staged = mneme("check", "--staged")
    assert (staged.code, "stored through the filter 'r'" in staged.err) == (3, True)


def test_an_edit_that_keeps_a_filtered_decisions_size_is_not_taken_for_the_stored_version(repo, mneme):
    repo.sh("git config filter.r.clean 'tr a-z n-za-m'; echo 'adrs/* filter=r' > .gitattributes")
    repo.sh(f"touch -d '-1 minute' {ADR_PATH}; git add --renormalize .")
    repo.commit().write({"b.py": "eval(x)\n"}).sh("git add b.py")
    repo.write({ADR_PATH: RULES.replace("eval", "evil")})
    staged = mneme("check", "--staged")
    assert staged.code == 3
    assert "run `git status`" in staged.err

    repo.write({ADR_PATH: RULES}).sh(f"touch -d '-30 seconds' {ADR_PATH}; git status")
    assert mneme("check", "--staged").code == 2


@pytest.mark.parametrize("place", ["docs/adr", "adrs/shared"])
def test_decisions_in_a_submodule_that_is_not_checked_out_are_a_fault(repo, mneme, tmp_path, place):
    shared = Folder(tmp_path / "shared").commit({"0005-a.md": adr("FORBID_CALL: exec")})
    repo.sh(f"git -c protocol.file.allow=always submodule -q add '{shared.root}' {place}; git commit -qm shared")
    repo.write({"b.py": "exec(x)\n"}).sh("git add b.py")
    assert findings(mneme) == ["b.py:1"]
    repo.sh(f"git submodule -q deinit -f {place}")
    outcome = mneme("check")
    assert (outcome.code, "git submodule update --init" in outcome.err) == (3, True)


def test_an_lfs_file_is_compared_with_its_pointer(repo, mneme):
    data = b"\0weights"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(data).hexdigest()}\nsize 8\n"
    repo.commit({".gitattributes": "*.bin filter=lfs\n", "vault/a.bin": pointer})
    repo.write({"../pointer": pointer, "vault/a.bin": data}).sh("git config filter.lfs.clean 'cat ../pointer'")
    repo.sh("git add -A; touch vault/a.bin")
    untouched = mneme("check", "--json", "--fail-on", "unevaluated")
    assert (untouched.code, untouched.json["unevaluated"]) == (0, [])
    repo.write({"vault/a.bin": b"\0changed"})
    assert mneme("check", "--json").places == ["vault/a.bin"]


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout(repo, mneme, index):
    repo.commit({"src/a.py": "", "other/debt.py": "import requests\n"})
    gate = Gate.open()
    repo.sh(f"git sparse-checkout set {index} src")
    assert not (repo.root / ADR_PATH).exists()
    assert places(gate.check_command("echo 'import requests' > src/b.py").to_dict()) == ["src/b.py:1"]
    repo.write({"src/b.py": "import requests\n"}).sh("git add -A")
    assert findings(mneme) == ["src/b.py:1"]
    assert mneme("check", "--all", "--json").places == ["other/debt.py:1", "src/b.py:1"]
    repo.sh(f"git commit -qm b; git rm -q --sparse {ADR_PATH}")
    assert gate.decisions == ()


def test_a_blobless_clone_fetches_once(repo, mneme, monkeypatch):
    repo.commit({f"src/{n}.py": f"x = {n}\n" for n in range(20)}).sh("git branch old")
    repo.commit({f"src/{n}.py": f"y = {n}\n" for n in range(20)} | {"src/0.py": "import requests\n"})
    repo.sh("git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD ../clone")
    monkeypatch.chdir("../clone")
    packs = repo.root.parent / "clone/.git/objects/pack"
    had = len(list(packs.glob("*.promisor")))
    assert mneme("check", "--base", "origin/old", "--json").places == ["src/0.py:1"]
    assert len(list(packs.glob("*.promisor"))) == had + 1


def test_many_frozen_files_cost_no_more_processes_than_two(repo, git_runs):
    repo.commit({f"vault/{n}.txt": "old" for n in range(30)})

    def processes(count):
        git_runs.clear()
        report = Gate.open().check_changes(FileChange(f"vault/{n}.txt", "old", "new") for n in range(count))
        assert len(report.violations) == count
        return len(git_runs)

    assert processes(30) == processes(2)


def test_a_repository_of_another_user(repo, mneme, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for form in ([], ["--staged"], ["--base", "main"], ["--all"]):
        outcome = mneme("check", *form)
        assert (outcome.code, f"git config --global --add safe.directory {repo.root}" in outcome.err) == (3, True)


def test_an_unignored_environment_is_not_the_projects_code(repo, mneme):
    installed = ["env/lib/python3.12/site-packages/a.py", "env/bin/tool.py", "web/node_modules/x/a.py"]
    repo.write(dict.fromkeys([*installed, "env/own.py", "lib/own.py"], "import requests\n") | {"env/pyvenv.cfg": ""})
    for form in ([], ["--all"]):
        assert mneme("check", *form, "--json").places == ["env/own.py:1", "lib/own.py:1"]
    assert not Gate.open().check_changes([FileChange("env/bin/b.py", None, "import requests\n")]).violations
    repo.sh("git add env/bin")
    assert "env/bin/tool.py:1" in mneme("check", "--json").places


def test_without_git_only_what_tools_generate_is_skipped(folder, mneme):
    sources = ["src/user_cache/a.py", "src/venv/a.py", ".mypy_cache/a.py", "sandbox/lib/a.py"]
    folder.write({ADR_PATH: RULES, ".mneme/config.toml": "", "sandbox/pyvenv.cfg": ""})
    folder.write(dict.fromkeys(sources, "import requests\n"))
    assert mneme("check", "--all", "--json").places == ["src/user_cache/a.py:1", "src/venv/a.py:1"]


@pytest.mark.parametrize(
    "disturbance",
    [
        "echo > src/new.py",
        "rm src/new.py",
        "rm -r adrs",
        "echo 'Status: rejected' > adrs/0001-http.md",
        "mkdir .mneme; echo 'mode = \"warn\"' > .mneme/config.toml",
        "mkdir src/.mneme; touch src/.mneme/config.toml",
        "echo src/new.py >> .gitignore",
        "git init -q src",
        "echo 'import legacy_client' > src/other.py",
        "echo '* filter=x' > .gitattributes; git config filter.x.clean cat",
        "mkdir -p docs/adr; printf '# 2. More\\n\\n## Constraints\\n\\n- FORBID_LITERAL: import\\n' > docs/adr/0002-more.md",
        "mkdir -p docs/adr; echo docs >> .git/info/exclude; printf '# 2. More\\n\\n## Constraints\\n\\n- FORBID_LITERAL: x\\n' > docs/adr/0002-more.md",
    ],
)
def test_staged_gives_one_verdict_whatever_the_working_tree_holds(project, mneme, disturbance):
    project.write({"src/new.py": BAD}).sh("git add -A")
    undisturbed = mneme("check", "--staged", "--json")
    project.sh(disturbance)
    assert mneme("check", "--staged", "--json") == undisturbed
    assert undisturbed.places == ["src/new.py:1"]


def test_staged_leaves_out_a_file_that_is_only_announced(folder, mneme):
    folder.commit({ADR_PATH: adr("REQUIRE_PATTERN: Licence")}).write({"later.py": "x", "empty.py": ""})
    folder.sh("git add -N later.py; git add empty.py")
    assert mneme("check", "--staged", "--json").places == ["empty.py"]


def test_staged_resolves_imports_in_the_index(folder, mneme):
    rule = "FORBID_DEPENDENCY:\n    value: src/db\n    include_paths: [src/ui/**]"
    aliases = '{"compilerOptions": {"paths": {"@store": ["./src/%s/index.ts"]}}}'
    folder.commit({ADR_PATH: adr(rule), "tsconfig.json": aliases % "db", "src/db/index.ts": "", "src/api/index.ts": ""})
    folder.write({"src/ui/a.ts": "import '@store'\n"}).sh("git add -A")
    folder.write({"tsconfig.json": aliases % "api"})
    assert (mneme("check", "--staged", "--json").places, mneme("check", "--json").places) == (["src/ui/a.ts:1"], [])


def obey_permissions():
    """Root can read anything, unless it gives up the two capabilities that let it."""
    drop_capability, dac_override, dac_read_search = 24, 1, 2
    for capability in (dac_override, dac_read_search) if os.getuid() == 0 else ():
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


def test_a_folder_that_cannot_be_read_is_a_fault(tmp_path):
    repo = Folder(tmp_path / "project").commit(
        {ADR_PATH: adr("FORBID_LITERAL:\n    value: x\n    include_paths: [src/**]")}
    )
    repo.write({"src/locked/a.py": "x", "docs/locked/a.md": "x", ".mneme/config.toml": ""}).sh("chmod 0 */locked")

    def check(*args):
        done = subprocess.run(
            ["mneme", "check", *args], cwd=repo.root, capture_output=True, text=True, preexec_fn=obey_permissions
        )
        return done.returncode, done.stderr.partition(". ")[0]

    expected = (3, "error: src/locked/: it could not be checked: the folder is unreadable (Permission denied)")
    try:
        assert check() == check("--all") == expected
        repo.sh("rm -rf .git")
        assert check("--all") == expected
    finally:
        repo.sh("chmod 755 */locked")
