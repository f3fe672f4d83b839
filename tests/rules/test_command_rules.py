"""FORBID_COMMAND and REQUIRE_COMMAND understand a command however it is spelt."""

import pytest

from mneme import Gate
from mneme.errors import MnemeError
from mneme.predict.shell import predict_command
from mneme.rules import kind_named
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from mneme.rules.work.required_command import for_file
from mneme.workspace.tree import EmptyTree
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
    ("pnpm test --", "pnpm test -- a.ts", "pnpm test a.ts"),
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
    ("git push -f\n    unless: -n", "git push -f origin $BRANCH", "git push -f $ARGS"),
    ("git push -f\n    unless: -n\n    severity: ask", "git push -f $ARGS", "git push -fn"),
    ("git commit\n    unless: --signoff", "git commit -m -s", "git commit -sm a, git -C . commit -s"),
    ("pytest\n    unless: [uv run]", "pytest, poetry run pytest", "uv run pytest, uv run -q python -m pytest"),
    ("python\n    unless: [python3]", "python a.py", "python3 a.py"),
    ("git stash\n    unless: [git stash list]", "git stash, git stash pop", "git stash list"),
    # Other names for one subcommand.
    ("git stash push", "git stash, git stash -u, git stash save a, git stash -- a", "git stash pop, git stash list"),
    ("git remote remove", "git remote rm a", "git remote add rm a"),
    ("docker rm", "docker container rm a, docker container remove -f a", "docker image rm a, docker compose rm"),
    ("docker image rm", "docker rmi a, docker -H a image remove b", "docker rm a"),
    ("docker volume", "docker volume rm a, docker volume prune", "docker run volume"),
    (
        "kubectl delete namespace",
        "kubectl delete ns a, kubectl delete Namespaces a, kubectl delete pod/a ns/b, kubectl delete pods,ns a",
        "kubectl delete pod namespace, kubectl get ns, kubectl delete pod a --namespace b",
    ),
    ("kubectl delete deploy web", "kubectl delete deployments.apps/web", "kubectl delete deploy api"),
    ("rails db:drop", "bin/rails db:create db:drop, rails A=b db:drop, bundle exec rake db:drop", "rails g db:drop"),
    ("php artisan migrate:fresh", "php8.3 artisan migrate:fresh, sail artisan migrate:fresh", "php artisan migrate"),
    ("terraform destroy", "terraform apply -destroy", "terraform plan -destroy"),
    ("gh pr create\n    unless: [--draft]", "gh pr new --fill, gh pr create -t -d", "gh pr create -d --fill"),
    (
        "tool reset",
        "go run example.com/a/tool/v2@latest reset, deno run -A npm:tool@6 reset, nix run nixpkgs#tool -- reset",
        "go run ./cmd/other tool reset",
    ),
    # Stars.
    ("rails credentials:*", "bin/rails credentials:edit", "rails db:migrate, rails credentials"),
    ("git push origin release/*", "git push origin HEAD:release/2", "git push origin main"),
    ("git push --force*", "git push -f, git push --force-with-lease", "git push"),
    ("kubectl --context prod-*", "kubectl get a --context=prod-eu", "kubectl get a --context dev"),
    ("git add *", "git add *, git add '*', cd src && sudo git add -v *", "git add src, git add src/*"),
    ("rm -rf ~", "rm -rf ~, rm -fr $HOME/", "rm -rf ~/none-such"),
    # A wrapper in the rule.
    (
        "npx prisma migrate reset",
        "npx prisma@latest migrate reset, npx --yes prisma@6 migrate reset -f, npm exec -- prisma migrate reset",
        "npx prisma migrate dev, prisma migrate reset",
    ),
    ("npx prisma@latest", "npx -y prisma@latest a", "npx prisma a, npx prisma@6 a"),
    ("pnpm exec playwright install", "pnpm playwright install", "pnpm playwright test, npx playwright install"),
    ("sudo rm", "sudo /bin/rm a, sudo -u b env rm a, sudo sh -c 'rm a'", "rm a, sudo ls"),
    ("python -m pip install", "python3 -W ignore -m pip -q install a", "pip install a"),
    ("docker compose exec db psql", "docker-compose exec -T db psql", "docker compose exec web psql, psql"),
    ("sh -c", "sh -c a", "ssh host a, watch a"),
    (
        "rails test\n    unless: [docker compose exec, mise exec, ssh]",
        "rails t, docker run a rails test",
        "docker compose -f a.yml exec web rails t, docker-compose exec web sh -c 'rails t', mise x -- rails t, "
        "ssh app rails t",
    ),
    # Variables, lists and patterns.
    ("HUSKY=0 git commit", "HUSKY=0 git commit, export HUSKY=0; git commit, env HUSKY=0 git commit", "git commit"),
    ("RAILS_ENV=prod* rails", "RAILS_ENV=production rails c, rails a RAILS_ENV=production", "RAILS_ENV=test rails c"),
    ("[uvx, npx]\n    matches: '@latest$'", "uvx ruff@latest, npx -y a@latest .", "uvx ruff, echo a@latest"),
    # A command's own option for its folder.
    ("git -C", "git -C src status", "git status, git commit -C HEAD, git diff -C"),
    ("make -C src deploy", "make deploy --directory=src, cd src && make deploy", "make deploy"),
    ("git push origin main", "cd / && git -C $OLDPWD push origin main", "git -C / push origin main"),
    (
        "[cargo publish, mvn deploy, uv sync]\n    exclude_paths: [src/**]",
        "cargo publish --manifest-path Cargo.toml, mvn -f pom.xml deploy",
        "cargo publish --manifest-path src/Cargo.toml, mvn -f src/pom.xml deploy, uv sync --project src",
    ),
    (
        "[pnpm add, make deploy, terraform apply, terragrunt apply]\n    include_paths: [src/**]",
        "pnpm -C src add a, pnpm add a --dir=src, make -sC src deploy, terraform -chdir=src apply, pnpm -F web add a, "
        "env -C src make deploy, terragrunt apply --working-dir src",
        "pnpm add a, cd src && make -C .. deploy, terraform -chdir=$A apply, cd src && pnpm -F other add a",
    ),
]


@pytest.mark.parametrize(("rule", "blocks", "allows"), FORBIDDEN, ids=[row[0] for row in FORBIDDEN])
def test_forbidden_command(folder, rule, blocks, allows):
    folder.commit({ADR_PATH: adr(f"FORBID_COMMAND:\n    value: {rule}"), "src/package.json": '{"name": "web"}'})
    gate = Gate.open()
    commands = [*blocks.split(", "), *allows.split(", ")]
    assert [command for command in commands if gate.check_command(command).findings] == blocks.split(", ")


def required(value):
    return build_rule("REQUIRE_COMMAND", Fields({"value": value}))


def counts(rule, line):
    runs = [
        kind_named(rule.kind).run_of(rule, command, EmptyTree(""))
        for command in predict_command(line, None, "/").commands
        if command.decides_status
    ]
    return any(run and not run.flaw for run in runs)


@pytest.mark.parametrize(
    ("value", "runs", "others"),
    [
        (
            "make check",
            "make -j4 lint check, timeout 9 make check, make -j 4 check V=1, mise exec -- make check",
            "make -n check, make -i check, echo make check, make check TESTS=a, watch make check",
        ),
        (
            "uv run pytest",
            "pytest -q, python -m pytest, uv run --frozen pytest, python -m coverage run -m pytest, pytest . -n auto, "
            "pytest --cov src --junitxml out/a.xml --tb short, docker compose exec web pytest, zsh -c pytest",
            "pytest --co, uv run pytest -h, pytest --version, uv run ruff, which pytest, command -v pytest, "
            "pytest a.py, pytest --no-header a.py, pytest -k one, pytest -xm slow, pytest --lf, pytest --ignore=a, "
            "pytest $FILES, PYTEST_ADDOPTS='-k a' pytest, docker exec -d web pytest, ssh a 'pytest; true'",
        ),
        ("pytest tests/unit -m fast", "pytest -m fast tests/unit tests/more", "pytest tests/unit -m fast -k a"),
        (
            "CI=1 npm test",
            "npm t, npm run test, npm test -- --coverage --reporter dot",
            "npm run test:unit, npm test --dry-run, npm test -- --help, npm test -- cart, npm test -- -t=a, "
            "npm test -- --testPathPattern=a, npm test -w web",
        ),
        ("vitest", "pnpm vitest run, npx vitest --run", "vitest cart, vitest run --changed, vitest run -t a"),
        ("./scripts/check.sh", "bash scripts/check.sh, scripts/check.sh", "cat scripts/check.sh, sh -n check.sh"),
        ("python manage.py test", "./manage.py test --parallel 4", "python manage.py test shop"),
        ("cargo fmt --check", "cargo fmt --all --check", "cargo fmt"),
        (
            "cargo test",
            "cargo t --workspace, cargo test -- --nocapture",
            "cargo test a, cargo test -p a, cargo t --lib",
        ),
        ("cargo clippy", "cargo clippy -- -D warnings", "cargo clippy -p a"),
        ("go test ./...", "go test -race -count 1 ./...", "go test ./a, go test -run A ./..., go test -short ./..."),
        (
            "mvn verify",
            "mvn -q clean verify, ./mvnw verify",
            "mvn verify -Dtest=A, mvn verify -pl a, mvn verify -DskipTests",
        ),
        ("./gradlew check", "./gradlew clean check", "./gradlew check -x test, ./gradlew check --tests A"),
        ("dotnet test", "dotnet test -c Release", "dotnet test --filter A, dotnet test A.csproj"),
        ("ruff check .", "ruff check . --fix, ruff check", "ruff check a.py, ruff check . --select F"),
        ("vitest run", "vitest --run", "vitest, vitest --run a"),
        ("mix test", "mix test --cover", "mix test --failed, mix test --stale"),
        ("npm publish --dry-run", "npm publish --dry-run", "npm publish"),
        ("mypy", "mypy --strict, mypy .", "mypy -h, mypy src"),
        ("pnpm lint", "pnpm run lint", "lint, yarn lint"),
        ("docker compose exec web rspec", "docker compose exec -T web bundle exec rspec", "rspec"),
    ],
)
def test_what_counts_as_the_required_run(value, runs, others):
    lines = [*runs.split(", "), *others.split(", ")]
    assert [line for line in lines if counts(required(value), line)] == runs.split(", ")


def test_a_rule_may_allow_a_partial_run():
    rule = build_rule("REQUIRE_COMMAND", Fields({"value": "pytest", "partial": "allow"}))
    assert counts(rule, "pytest tests/test_a.py -k one")
    assert not counts(rule, "pytest --collect-only")


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("FORBID_COMMAND: terraform destroy *", "lone `*`"),
        ("FORBID_COMMAND: git push <remote> main", "`<remote>`"),
        ("FORBID_COMMAND: git push origin $BRANCH", "`$BRANCH`"),
        ("FORBID_COMMAND: rm -rf ...", "`...`"),
        ("FORBID_COMMAND: git push:*", "has this colon"),
        ("FORBID_COMMAND: Bash(git push:*)", "host's settings"),
        ("FORBID_COMMAND: git push --force|-f", "Give a list"),
        ("FORBID_COMMAND: npm {install,ci}", "Give a list"),
        ("FORBID_COMMAND: npm, yarn", "Give a list"),
        ("REQUIRE_COMMAND: pytest <file>", "`<file>`"),
    ],
)
def test_lint_points_out_a_word_that_stands_for_nothing(folder, mneme, rule, said):
    folder.commit({ADR_PATH: adr(rule), "a.py": ""})
    run = mneme("lint")
    assert run.code == 1
    assert said in run.out + run.err


@pytest.mark.parametrize("value", ["npm run test:*", "php artisan migrate:*", "rails db:*", "rm -rf $HOME"])
def test_lint_accepts_a_wildcard(folder, mneme, value):
    folder.commit({ADR_PATH: adr(f"FORBID_COMMAND: {value}")})
    assert "Leave it out" not in mneme("lint").out


@pytest.mark.parametrize(
    ("old", "new", "is_as_strict"),
    [
        ({"value": "git push -f"}, {"value": ["git push", "git tag"]}, True),
        ({"value": ["git push", "git tag"]}, {"value": "git push"}, False),
        ({"value": "npx jest -u"}, {"value": "jest"}, True),
        ({"value": "rails db:drop"}, {"value": "rails db:*"}, True),
        ({"value": "rails db:*"}, {"value": "rails db:drop"}, False),
        ({"value": "git commit"}, {"value": "HUSKY=0 git commit"}, False),
        ({"value": "npx"}, {"value": "npx", "matches": "a"}, False),
        ({"value": "git commit"}, {"value": "git commit", "on_branch": "main"}, False),
        ({"value": "git commit", "on_branch": "main"}, {"value": "git commit", "on_branch": ["main", "a"]}, True),
    ],
)
def test_what_weakens_a_forbidden_command(old, new, is_as_strict):
    old, new = (build_rule("FORBID_COMMAND", Fields(fields)) for fields in (old, new))
    assert kind_named("FORBID_COMMAND").is_as_strict(new, old) == is_as_strict


def test_a_required_command_can_name_the_changed_file():
    rule = for_file(required("go test ./{dir}"), "my pkg/a.go")
    assert counts(rule, "go test './my pkg/'")
    assert not counts(rule, "go test ./other")


@pytest.mark.parametrize("value", ["ruff check && mypy", "a; b", "make 'check", "A=1"])
def test_a_required_command_is_one_command(value):
    with pytest.raises(MnemeError, match="command"):
        required(value)
