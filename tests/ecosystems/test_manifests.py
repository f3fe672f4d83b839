import pytest

from mneme import ecosystems
from mneme.errors import CannotTell, NoReader
from mneme.languages.source import Source
from mneme.workspace.tree import EmptyTree
from tests.support.projects import adr

CATALOGUE = """[versions]
joda = "2.12"
[libraries]
joda-time = { module = "joda-time:joda-time", version.ref = "joda" }
gson = "com.google.code.gson:gson:2.10"
ok_http = { group = "com.squareup.okhttp3", name = "okhttp" }
[bundles]
web = ["gson", "ok-http"]
[plugins]
boot = { id = "org.springframework.boot", version = "3" }
"""
GRADLE = """plugins { id("a.b") version "1" }
val lombok = "org.projectlombok:lombok:1"
repositories { maven { url = uri("https://a.io/x") } }
dependencies {
    implementation("a:one:1") { exclude("x", "y"); because("x:y") }
    // implementation("a:comment:1")
    api 'a:two', "a:three:${versions.three}"
    testImplementation group: 'a', name: 'four', version: '1'
    implementation(platform("a:bom:1"))
    implementation(project(":core:db"))
    constraints { implementation("a:pinned:1") }
    implementation(libs.joda.time)
    implementation(libs.bundles.web)
    compileOnly(lombok)
    implementation(kotlin("stdlib", "1.9"))
}
configurations.all { resolutionStrategy { force("a:forced:1") } }
"""
POM = """
<?xml version="1.0"?>
<project><groupId>shop</groupId><properties><j.group>org.joda</j.group></properties>
<dependencyManagement><dependencies><dependency><groupId>a</groupId><artifactId>pin</artifactId></dependency></dependencies></dependencyManagement>
<dependencies><dependency>
<groupId>${j.group}</groupId><artifactId>joda-money</artifactId>
<exclusions><exclusion><groupId>a</groupId><artifactId>out</artifactId></exclusion></exclusions></dependency>
<dependency><groupId>${project.groupId}</groupId><artifactId>core</artifactId></dependency></dependencies></project>
"""
SETUP = """from setuptools import setup
BASE = ["one>=1", "two; python_version < '3.12'"]
extras = {"web": ["three"]}
extras["ml"] = ["four"]
if sys.platform == "win32":
    BASE.append("five")
UNUSED = ["no"]
setup(name="no", keywords=["no"], install_requires=BASE + ["six"], extras_require=dict(extras, docs="seven"))
"""
SETUP_CFG = """[metadata]
keywords =
    no
[options]
install_requires =
    one>=1; python_version<"3.12"
# no

    two  # why
setup_requires = three; four
packages = find:
[options.extras_require]
web = five
"""
COMPILED = "flask==3 \\\n    --hash=sha256:0\n    # via -r requirements.in\njinja2==3\n    # via\n    #   flask\nzope==1  # via x\n"

# Each case is the files, of which the first is read, and its packages as `line:name`. A `+` marks a local one.
CASES = [
    ({"setup.py": SETUP}, "2:one 2:two 3:three 4:four 6:five 8:six 8:seven"),
    ({"setup.py": 'setup(**{"install_requires": """\n a\n b>1\n""".split()})'}, "2:a 3:b"),
    ({"setup.py": "setup(install_requires=open('requirements.txt').readlines())"}, ""),
    ({"app/setup.py": "def setup():\n    return ['requests']\n"}, ""),
    ({"setup.cfg": SETUP_CFG}, "6:one 9:two 10:three 10:four 13:five"),
    ({"Pipfile": '[[source]]\nname = "pypi"\n[packages]\na = "*"\n[dev-packages]\nb = {path = "."}\n[requires]\npython_version = "3"\n'}, "4:a 6:b+"),
    ({"pyproject.toml": "[project]\ndependencies = ['a', 'b']\n[tool.uv]\nconstraint-dependencies = ['no']\n[tool.uv.sources]\nb = {workspace = true}\n"}, "2:a 2:b+"),
    ({"pyproject.toml": "[tool.poetry.dependencies]\npython = '3'\na = {version = '1'}\n"}, "3:a"),
    ({"environment.yml": "name: é\ndependencies:\n  - python=3.12\n  - conda-forge::a>=1\n  - pip\n  - pip:\n    - b==1\n"}, "4:a 7:b"),
    ({"deploy/env.yaml": "{{ not yaml"}, ""),
    ({"pixi.toml": "[dependencies]\npython = '3'\na = '*'\n[feature.x.pypi-dependencies]\nb = '*'\n"}, "3:a 5:b"),
    ({"requirements.txt": "-i https://a.io\n-e git+https://a.io/o/a.git@main\n-e .\nb @ https://a.io/x.whl\nwheels/c_d-1.0-py3-none-any.whl\n"}, "2:a 4:b 5:c_d"),
    ({"requirements.txt": COMPILED}, "1:flask"),
    ({"requirements/prod/web.txt": "a\n"}, "1:a"),
    ({"web.txt": "a\n", "requirements.txt": "-r deps/all.txt\n", "deps/all.txt": "-r ../web.txt\n-r all.txt\n"}, "1:a"),
    ({"words.txt": "a\n", "requirements.txt": "b\n"}, ""),
    ({"deps.txt": "a\n", "pyproject.toml": "[tool.setuptools.dynamic]\ndependencies = {file = ['deps.txt']}\n"}, "1:a"),
    ({"requirements.txt": "\n-r x/odd.list\n", "x/odd.list": "a\n"}, "2:a"),
    ({"requirements/pins.txt": "a<3\n", "requirements/base.txt": "-c pins.txt\n"}, ""),
    ({"requirements.txt": "a\n", "dev-requirements.in": "-c requirements.txt\n"}, "1:a"),
    ({"package.json": '{"overrides": {"no": "1"},\n"dependencies": {"a": "npm:@s/b@1", "c": "workspace:*", "d": "*", "e": "*"}}', "d/package.json": '{"name": "d"}'}, "2:@s/b 2:c+ 2:d+ 2:e"),
    ({"package.json": '{"dependencies": {"a": "workspace:@s/b@*", "c": "workspace:^1"}}'}, "1:@s/b+ 1:c+"),
    ({"deno.jsonc": '{"imports": {// c\n"a": "npm:a@1", "b": "./b.ts"}}'}, "2:a"),
    ({"go.mod": "module m\nrequire (\n a.io/x v1.0.0\n a.io/y v1.0.0 // indirect\n a.io/z v0.0.0\n)\nreplace a.io/z => ../z\n"}, "3:a.io/x 5:a.io/z+"),
    ({"a/Cargo.toml": "[dependencies]\nx.workspace = true\ny = {path = '../y'}\n[patch.crates-io]\nno = '1'\n", "Cargo.toml": "[workspace.dependencies]\nx = {package = 'real'}\n"}, "2:real 3:y+"),
    ({"Cargo.toml": "[dependencies]\na = {\n  version = '1', # a } or a '\n  features = [\n'#{',\n],\n}\nb = {package = 'real', # why\n}\nc = '1'\n"}, "2:a 8:real 10:c"),
    ({"pyproject.toml": '[project]\ndescription = """\n{ "a",\n"""\noptional-dependencies = {\n  web = ["a",\n"b"],\n}\ndependencies = ["c"]\n'}, "6:a 7:b 9:c"),
    ({"pom.xml": POM}, "6:org.joda:joda-money 8:shop:core+"),
    ({"gradle/libs.versions.toml": CATALOGUE}, "4:joda-time:joda-time 5:com.google.code.gson:gson 6:com.squareup.okhttp3:okhttp"),
    (
        {"app/build.gradle.kts": GRADLE, "gradle/libs.versions.toml": CATALOGUE},
        "5:a:one 7:a:two 7:a:three 8:a:four 10::db+ 12:joda-time:joda-time 13:com.google.code.gson:gson 13:com.squareup.okhttp3:okhttp 14:org.projectlombok:lombok",
    ),
    ({"A.csproj": '<Project>\n<PackageReference Include="A;B" />\n<PackageReference Update="No" />\n<!-- <PackageReference Include="No" /> -->\n<ProjectReference Include="..\\Db\\Shop.Db.csproj" /></Project>'}, "2:A 2:B 5:Shop.Db+"),
    ({"Directory.Packages.props": '<Project><PackageVersion Include="No" Version="1" /></Project>'}, ""),
    ({"packages.config": '<packages>\n<package id="A" version="1" /></packages>'}, "2:A"),
    ({"Gemfile": "gem 'a', '~> 1'\n# gem 'no'\ngroup :test do\n  gem(\"b\", path: 'b')\nend\n=begin\ngem 'no'\n=end\n"}, "1:a 4:b+"),
    ({"x.gemspec": "s.name = 'no'\ns.add_runtime_dependency 'a'\ns.add_dependency(%q<b>.freeze)\n"}, "2:a 3:b"),
    ({"composer.json": '{"require": {"php": "8", "ext-json": "*", "a/b": "1"},\n"conflict": {"n/o": "1"}, "require-dev": {"c/d": "1"}}'}, "1:a/b 2:c/d"),
]  # fmt: skip


def declared(files):
    path = next(iter(files))
    source = Source(path, files[path], EmptyTree("/p").with_pending(files))
    return [f"{source.line_of(p.start)}:{p.name}{'+' if p.is_local else ''}" for p in ecosystems.declared_in(source)]


@pytest.mark.parametrize(("files", "expected"), CASES)
def test_a_manifest_gives_its_packages_and_their_lines(files, expected):
    assert declared(files) == expected.split()


@pytest.mark.parametrize(("files", "expected"), CASES)
def test_a_manifest_saved_on_windows_gives_the_same(files, expected):
    assert declared({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()}) == expected.split()


@pytest.mark.parametrize("files", [files for files, _ in CASES])
def test_a_manifest_that_is_cut_short_is_read_or_refused(files):
    path = next(iter(files))
    for length in range(0, len(files[path]), 3):
        try:
            assert isinstance(declared({**files, path: files[path][:length]}), list)
        except CannotTell as error:
            assert str(error).startswith(("it", "some of its"))


@pytest.mark.parametrize("path", ["pubspec.yaml", "apps/a/mix.exs", "build.sbt", "conanfile.txt", "Podfile"])
def test_a_manifest_with_no_reader_says_so(path):
    assert ecosystems.is_manifest(path)
    assert not ecosystems.can_read(path)
    with pytest.raises(NoReader, match="no reader for the packages in"):
        declared({path: "x"})


@pytest.mark.parametrize("path", ["README.txt", "docs/intro.md", "requirements/README.txt", "a.py", "pom.xml.bak"])
def test_other_files_are_no_manifests(path):
    assert not ecosystems.is_manifest(path)


@pytest.mark.parametrize("path", ["constraints.txt", "requirements/constraints.txt", "requirements-constraints.txt"])
def test_a_constraint_is_no_dependency(path):
    assert declared({path: "requests<3\n"}) == []


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"setup.py": "setup(install_requires=compute())"}, "known only when it runs"),
        ({"build.gradle": "dependencies {\n  api Deps.joda\n}"}, "on line 2 that is defined elsewhere"),
        ({"Gemfile": "names.each { |name| gem name }"}, "known only when it runs"),
        ({"package.json": '{"dependencies": {<<<<<<< HEAD'}, "not valid JSON"),
        ({"Cargo.toml": "[dependencies\na = '1'"}, "not valid TOML"),
        ({"Cargo.toml": "[dependencies]\na = { version = '1'\nb = '1'\n"}, "not valid TOML"),
        (
            {
                "pom.xml": "<project><dependency><groupId>${g}</groupId><artifactId>a</artifactId></dependency></project>"
            },
            "set elsewhere",
        ),
        ({"pom.xml": "\n<project>\n<a></project>"}, "not well-formed XML at line 3"),
        ({"environment.yml": "dependencies: [a"}, "not valid YAML"),
    ],
)
def test_what_cannot_be_read_is_not_called_empty(files, reason):
    with pytest.raises(CannotTell, match=reason):
        declared(files)


def test_what_can_be_read_counts_beside_what_cannot(folder, mneme):
    folder.commit({"adrs/0001-a.md": adr("FORBID_DEPENDENCY: requests")})
    folder.write({"setup.py": "setup(install_requires=['requests'] + more())\n"})
    outcome = mneme("check", "--base", "HEAD", "--json")
    assert outcome.places == ["setup.py:1"]
    assert [gap["path"] for gap in outcome.json["unevaluated"]] == ["setup.py"]
