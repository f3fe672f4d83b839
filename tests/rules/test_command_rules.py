"""FORBID_COMMAND and REQUIRE_COMMAND understand a command however it is spelt."""

import pytest

from mneme import Gate
from mneme.errors import MnemeError
from mneme.predict.shell import predict_command
from mneme.rules import kind_named
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from mneme.rules.work.required_command import for_file
from tests.support.projects import ADR_PATH, adr

# A rule's value and its `unless`, the commands that it blocks, and those that it allows. `,` separates commands.
FORBIDDEN = [
    (
        "git push --force",
        "git push origin main --force, git push -uf origin main, git -C src push -f, git push origin +main, "
        "git -c a=b --no-pager push -f, git --git-dir=.git push -f, sudo -i git push -f, make && git push -f",
        "git push --force-with-lease, git push origin bug-fix, git push && [ -f a ], git fetch --force, "
        "git commit -m 'git push --force', git push -o -f, git push -of, git push -- --force, git push -f --help, "
        "git push $FLAGS, if false; then git push -f; fi, true || git push -f",
    ),
    ("git commit --amend", "git commit --amen", "git commit --a, git commit --mess --amend"),
    ("npm install -g", "npm i --location=global a", "npm i --location=project a"),
    ("git push -f", "git push --force", "git push"),
    ("git push origin main", "git push origin HEAD:main, git push -u origin a main", "git push origin main:other"),
    ("git push --delete", "git push -d origin a, git push origin :a", "git push origin a:b"),
    (
        "git commit --no-verify",
        "git commit -m wip --no-verify, git commit -nm wip, git commit -an",
        "git commit -m --no-verify, git commit -m now, git commit -mnow, git commit -am -n, git commit -uno, "
        "git commit --message=-n, git commit -- -n, git log -n 1",
    ),
    ("git branch -D", "git branch -df a, git branch --delete --force a", "git branch -d a"),
    ("git add -A", "git add --all, git stage -A", "git add a"),
    ("git add .", "git add a ./, git add -- .", "git add ./a, git add .gitignore"),
    ("git checkout --", "git checkout -- a", "git checkout main"),
    ("git stash drop", "git stash drop -q", "git stash push -m drop, git stash"),
    ("rm -rf", "rm -fr a, rm -R a --force, rm -rvf a", "rm -r a, rm -- -rf"),
    ("rm -rf /", "rm -rf $A /", "rm -rf /tmp/none-such"),
    (
        "pip install",
        "pip3 install x, pip3.12 -q install x, python3 -m pip install x, python -W ignore -m pip install x, "
        "python -mpip install x, .venv/bin/pip install x, uv run --with y pip install x",
        "uv pip install x, pip list, pip show install, pip --log install list, python -c pip install",
    ),
    ("npm install", "npm i x, npm --prefix web add x", "pnpm install, npm run install, npm -s run install, npm ci"),
    ("npm install -g", "npm i x --global", "npm i x, npm i x --global=false"),
    ("npm test", "npm t, npm run test, npm run-script test", "npm run test:unit, npm i test"),
    ("npm test -- --watch", "npm t -- a --watch", "npm test"),
    ("pnpm test", "pnpm run test, pnpm -F web test, corepack pnpm t", "pnpm test:unit, pnpm add test"),
    ("yarn install", "yarn, yarn --frozen-lockfile", "yarn build, yarn --version"),
    ("yarn run build", "yarn build, yarn workspace web build", "yarn add build"),
    ("bun test", "bun test a", "bun run test"),
    ("rails server", "bundle exec rails server, bin/rails s -p 1", "bundle add rails server"),
    ("jest -u", "npx -y jest@29 --updateSnapshot, pnpm exec jest -u, yarn jest -u", "npx -p jest other -u"),
    ("npx jest", "npx jest", "jest"),
    ("cargo build --release", "cargo +nightly b -r", "cargo build -- --release, cargo build -p r"),
    ("go test -race", "go test ./... --race", "go test -run race"),
    ("terraform apply -auto-approve", "terraform -chdir=a apply --auto-approve", "terraform apply"),
    ("kubectl delete -n prod", "kubectl --namespace=prod delete a, kubectl delete -nprod a", "kubectl delete -n dev a"),
    ("docker compose down", "docker compose -f a.yml down, docker-compose down", "docker compose exec db migrate down"),
    ("make deploy", "make -j4 build deploy, make -j 4 deploy", "make -C deploy build"),
    ("python manage.py flush", "python3 ./manage.py flush, ./manage.py flush", "python manage.py test flush"),
    ("scripts/release.sh", "bash scripts/release.sh, ./scripts/release.sh", "bash -n scripts/release.sh"),
    ("ship deploy --env prod", "ship --env=prod deploy, ship --env prod -v deploy", "ship deploy --env dev"),
    ("ship -f", "ship -vf", "ship -config a"),
    (
        "cargo update\n    unless: [--precise, -n]",
        "cargo update, cargo update -p --precise",
        "cargo update -p a --precise 1, cargo update --precise=1, cargo update --dry-run, cargo update $MORE",
    ),
    ("git commit\n    unless: --signoff", "git commit -m -s", "git commit -sm a, git -C . commit -s"),
    ("pytest\n    unless: [uv run]", "pytest, poetry run pytest", "uv run pytest, uv run -q python -m pytest"),
    ("python\n    unless: [python3]", "python a.py", "python3 a.py"),
    ("git stash\n    unless: [git stash list]", "git stash, git stash pop", "git stash list"),
]


@pytest.mark.parametrize(("rule", "blocks", "allows"), FORBIDDEN, ids=[row[0] for row in FORBIDDEN])
def test_forbidden_command(folder, rule, blocks, allows):
    folder.commit({ADR_PATH: adr(f"FORBID_COMMAND:\n    value: {rule}"), "src/a": ""})
    gate = Gate.open()
    commands = [*blocks.split(", "), *allows.split(", ")]
    assert [command for command in commands if gate.check_command(command).violations] == blocks.split(", ")


def required(value):
    return build_rule("REQUIRE_COMMAND", Fields({"value": value}))


def counts(rule, line):
    is_required_run = kind_named(rule.kind).is_required_run
    return any(is_required_run(rule, command) for command in predict_command(line, None, "/").commands)


@pytest.mark.parametrize(
    ("value", "runs", "others"),
    [
        ("make check", "make -j4 lint check, timeout 9 make check", "make -n check, make -i check, echo make check"),
        (
            "uv run pytest",
            "pytest -q, python -m pytest, uv run --frozen pytest, coverage run -m pytest",
            "pytest --co, uv run pytest -h, pytest --version, uv run ruff, which pytest, command -v pytest",
        ),
        ("CI=1 npm test", "npm t, npm run test", "npm run test:unit, npm test --dry-run, npm test -- --help"),
        ("./scripts/check.sh", "bash scripts/check.sh, scripts/check.sh", "cat scripts/check.sh, sh -n check.sh"),
        ("cargo fmt --check", "cargo fmt --all --check", "cargo fmt"),
        ("npm publish --dry-run", "npm publish --dry-run", "npm publish"),
        ("mypy", "mypy src", "mypy -h"),
        ("pnpm lint", "pnpm run lint", "lint, yarn lint"),
    ],
)
def test_what_counts_as_the_required_run(value, runs, others):
    lines = [*runs.split(", "), *others.split(", ")]
    assert [line for line in lines if counts(required(value), line)] == runs.split(", ")


def test_a_required_command_can_name_the_changed_file():
    rule = for_file(required("go test ./{dir}"), "my pkg/a.go")
    assert counts(rule, "go test './my pkg/'")
    assert not counts(rule, "go test ./other")


@pytest.mark.parametrize("value", ["ruff check && mypy", "a; b", "make 'check", "A=1"])
def test_a_required_command_is_one_command(value):
    with pytest.raises(MnemeError, match="command"):
        required(value)
