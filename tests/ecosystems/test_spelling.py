import pytest

from mneme import ecosystems
from mneme.ecosystems import cargo, composer, go, maven, npm, nuget, pypi, rubygems


@pytest.mark.parametrize(
    ("ecosystem", "name", "named", "not_named"),
    [
        (pypi, "PyYAML", "pyyaml yaml yaml.* *", "yaml.load ruamel"),
        (pypi, "My.Pkg", "my-pkg my_pkg my-*", "my-pkg-x pkg"),
        (pypi, "psycopg2-binary", "psycopg2", "psycopg"),
        (pypi, "requests-mock", "requests_mock", "requests"),
        (pypi, "google-cloud-storage", "google.cloud.storage google.cloud", "google.cloud.bigquery"),
        (npm, "@aws-sdk/client-s3", "@aws-sdk @aws-sdk/ @aws-sdk/* @aws-sdk/client-*", "@aws client-s3"),
        (go, "a.io/x/y", "a.io/x a.io/x/... a.io/x/ a.io/*/y", "a.io/xy a.io/x/y/z"),
        (go, "a.io/x/v2", "a.io/x/v2 a.io", "a.io/x a.io/x/v3"),
        (cargo, "serde-json", "serde_json serde_json::*", "serde"),
        (maven, "joda-time:joda-time", "joda-time joda-time:joda-time org.joda.time org.joda", "org.joda.money"),
        (maven, "org.a.b:c", "org.a org.a.b:* c", "org.ab org.a:c"),
        (nuget, "Microsoft.EntityFrameworkCore.Sqlite", "microsoft.entityframeworkcore", "Microsoft.Entity"),
        (rubygems, "activerecord", "active_record", "active"),
        (composer, "guzzlehttp/guzzle", "guzzlehttp GuzzleHttp guzzlehttp/*", "guzzle"),
        (composer, "symfony/http-kernel", "Symfony\\Component\\HttpKernel", "Symfony\\Component\\Console"),
    ],
)
def test_a_rule_names_a_package_as_its_ecosystem_spells_it(ecosystem, name, named, not_named):
    package = ecosystems.Package(ecosystem.SPELLING, name)
    assert [value for value in f"{named} {not_named}".split() if package.is_named(value)] == named.split()


@pytest.mark.parametrize(
    ("name", "language", "modules"),
    [
        ("PyYAML", "python", "yaml"),
        ("PyYAML", "typescript", ""),
        ("Flask", "python", "flask"),
        ("typing-extensions", "python", "typing_extensions"),
        ("app.db", "python", ""),
        ("azure-storage-blob", "python", "azure.storage.blob"),
        ("serde-json", "rust", "serde_json"),
        ("com.google.guava:guava", "kotlin", "com.google.common"),
        ("joda-time", "java", "org.joda.time"),
        ("net-ssh", "ruby", "net/ssh"),
        ("symfony/console", "php", "Symfony\\Component\\Console"),
    ],
)
def test_a_package_gives_the_modules_that_it_is_imported_by(name, language, modules):
    assert ecosystems.import_names(name, language) == tuple(modules.split())
