import shlex

import pytest

from mneme import ecosystems
from mneme.model import UNKNOWN, Command
from mneme.workspace.tree import EmptyTree

TREE = EmptyTree("/p").with_pending(
    {
        "package.json": '{"name": "root", "dependencies": {"react": "18"}}',
        "pnpm-workspace.yaml": "",
        "packages/db/package.json": '{"name": "@shop/db"}',
        "packages/db/src/a.ts": "",
        "packages/web/package.json": '{"name": "web"}',
        "pyproject.toml": "",
        "py/api/pyproject.toml": '[project]\nname = "Shop_API"',
        "crates/core/Cargo.toml": '[package]\nname = "shop-core"',
        "net/Shop.csproj": "<Project/>",
    }
)


def installs(line, cwd=""):
    return list(ecosystems.installs_of(Command(tuple(shlex.split(line)), cwd), TREE))


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("pip --cache-dir /c install -U 'a[x]>=2' b", "a b"),
        (".venv/bin/pip3.12 install -qr a -c b -t c --timeout 5 d", "d"),
        ("pip install -e a . ./b c/d", ""),
        ("pip install -e git+https://a.io/x.git#egg=a git+ssh://git@a.io/o/b.git@v1 c-1.0-py3-none-any.whl", "b c a"),
        ("python3 -Impip install a", "a"),
        ("python -W ignore -m pip install a", "a"),
        ("python script.py -m pip install a", ""),
        ("pip install --dry-run a", ""),
        (f"pip install a{UNKNOWN} b", "b"),
        ("pip download a", ""),
        ("uv add --optional ml --editable a", "a"),
        ("uv pip install -e a --python 3.12 b", "b"),
        ("uv sync --reinstall-package a", ""),
        ("uv run pip-audit add a", ""),
        ("pdm add -dG a b", "b"),
        ("poetry add --group dev a@^1", "a"),
        ("poetry add --optional a", "a"),
        ("pipenv install --categories x a", "a"),
        ("conda install -n a -c b -y c=1 python=3.12", "c"),
        ("pixi add --feature x a", "a"),
        ("npm i -D @a/b@1 c@npm:d@2 ./e f.tgz github:o/g#main o/h", "@a/b d g h"),
        ("npm i a@github:o/b", "a"),
        ("npm --loglevel warn install", ""),
        ("npm run add a", ""),
        ("pnpm add -w a", "a"),
        ("yarn workspace web add a", "a"),
        ("yarn workspace web run add", ""),
        ("bun add -d a", "a"),
        ("deno add npm:a@1 jsr:@std/b", "a @std/b"),
        ("go get -u -tags x a.io/x/...@v1 a.io/y@none ./... go@1.25", "a.io/x"),
        ("go mod edit -require=a.io/x@v1", "a.io/x"),
        ("cargo +nightly add a@1 -F b --rename c", "a"),
        ("cargo add --git https://a.io/o/a.git", "a"),
        ("cargo install a", ""),
        ("dotnet add package A -v 1", "A"),
        ("dotnet package add A@1", "A"),
        ("dotnet add reference ../Db/Shop.Db.csproj", "Shop.Db"),
        ("dotnet remove package A", ""),
        ("bundle add a -g test", "a"),
        ("gem install a:1 -v 1 -- b", "a"),
        ("composer require --dev a/b:^1 c/d '^2'", "a/b c/d"),
        ("php composer.phar req a/b", "a/b"),
    ],
)
def test_a_command_gives_its_packages(line, names):
    assert [install.package.name for install in installs(line)] == names.split()


@pytest.mark.parametrize(
    ("cwd", "line", "manifest"),
    [
        ("", "npm i a", "package.json"),
        ("packages/db/src", "npm i a", "packages/db/package.json"),
        ("", "npm i a -w @shop/db", "packages/db/package.json"),
        ("", "npm i a --workspace=packages/db", "packages/db/package.json"),
        ("", "npm i a --prefix /p/packages/db", "packages/db/package.json"),
        ("", "pnpm --filter db add a", "packages/db/package.json"),
        ("", "pnpm -F '@shop/*...' add a", "packages/db/package.json"),
        ("", "pnpm --filter './packages/*' --filter '!web' add a", "packages/db/package.json"),
        ("packages/db", "pnpm --filter web add a", "packages/web/package.json"),
        ("packages/db", "pnpm add -w a", "package.json"),
        ("packages/web", "pnpm -C ../db add a", "packages/db/package.json"),
        ("", "pnpm --filter nowhere add a", f"{UNKNOWN}/package.json"),
        ("", "yarn workspace @shop/db add a", "packages/db/package.json"),
        ("", "bun add --cwd packages/web a", "packages/web/package.json"),
        ("", "uv add --package shop-api a", "py/api/pyproject.toml"),
        ("", "uv --directory py add --project api a", "py/api/pyproject.toml"),
        ("", "uv add --script x.py a", "x.py"),
        ("", "poetry -C py/api add a", "py/api/pyproject.toml"),
        ("", "cargo add -p shop-core a", "crates/core/Cargo.toml"),
        ("", "cargo add --manifest-path crates/core/Cargo.toml a", "crates/core/Cargo.toml"),
        ("", "go -C svc get a.io/x", "svc/go.mod"),
        ("", "dotnet add net package A", "net/Shop.csproj"),
    ],
)
def test_a_command_knows_where_it_installs(cwd, line, manifest):
    (install,) = installs(line, cwd)
    suffix = manifest.rpartition("/")[2]
    assert [path for path in install.manifests if path.endswith(suffix)] == [manifest]


def test_an_upgrade_is_told_from_a_new_package():
    assert [ecosystems.is_declared(install, TREE) for install in installs("npm i react@19 vue")] == [True, False]
