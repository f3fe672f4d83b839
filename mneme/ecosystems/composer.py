"""PHP's packages, each called `vendor/name`."""

import re
from collections.abc import Iterator

from mneme.ecosystems import documents, folders
from mneme.ecosystems.arguments import Arguments
from mneme.ecosystems.ecosystem import Ecosystem, Install, Package, Spelling, is_at_or_below
from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree

_MANIFESTS = ("composer.json",)
_OPTIONS = "-d --working-dir --prefer-install --audit-format --ignore-platform-req --apcu-autoloader-prefix"
# The namespaces of well-known packages.
_NAMESPACES = {
    "aws/aws-sdk-php": "Aws",
    "doctrine/dbal": "Doctrine\\DBAL",
    "doctrine/orm": "Doctrine\\ORM",
    "fakerphp/faker": "Faker",
    "firebase/php-jwt": "Firebase\\JWT",
    "guzzlehttp/guzzle": "GuzzleHttp",
    "guzzlehttp/promises": "GuzzleHttp\\Promise",
    "guzzlehttp/psr7": "GuzzleHttp\\Psr7",
    "laravel/framework": "Illuminate",
    "mockery/mockery": "Mockery",
    "monolog/monolog": "Monolog",
    "nesbot/carbon": "Carbon",
    "phpmailer/phpmailer": "PHPMailer\\PHPMailer",
    "phpunit/phpunit": "PHPUnit",
    "predis/predis": "Predis",
    "stripe/stripe-php": "Stripe",
    "twig/twig": "Twig",
    "vlucas/phpdotenv": "Dotenv",
}


def _modules_of(name: str) -> list[str]:
    """Most packages have the namespace `Vendor\\Name`."""
    if name.lower() in _NAMESPACES:
        return [_NAMESPACES[name.lower()]]
    if not re.fullmatch(r"[a-z0-9-]+/[a-z0-9-]+", name):
        return []
    vendor, package = (part.title().replace("-", "") for part in name.split("/"))
    if vendor == "Symfony":
        vendor += "\\Bundle" if package.endswith("Bundle") else "\\Component"
    return [f"{vendor}\\{package}"]


def _is_named(name: str, value: str) -> bool:
    if is_at_or_below(name.lower(), value.lower(), "/"):
        return True
    return any(is_at_or_below(namespace, value.lstrip("\\"), "\\") for namespace in _modules_of(name))


SPELLING = Spelling(str.lower, _is_named)


def _composer_json(source: Source) -> Iterator[Package]:
    for key, _ in documents.members(documents.json_entries(source), r"require(-dev)?"):
        if "/" in key.text:  # Unlike `php` and `ext-json`, which are the platform.
            yield Package(SPELLING, key.text.replace("\\/", "/"), key.start, key.end)
    documents.require_valid_json(source)


def _composer(command: Command, tree: Tree) -> Iterator[Install]:
    arguments = Arguments(command.words, _OPTIONS)
    for specifier in arguments.after("require", "req", "r", "global require") or ():
        if found := re.match(r"[\w.-]+/[\w.-]+(?=[:= ]|$)", specifier):
            folder = folders.working_folder(command, tree, arguments.value("-d", "--working-dir"))
            manifests = folders.paths_in(folders.nearest(folder, _MANIFESTS, tree), _MANIFESTS)
            yield Install(Package(SPELLING, found[0]), manifests)


def _php(command: Command, tree: Tree) -> Iterator[Install]:
    """`php composer.phar require ...`."""
    if command.words[1:] and command.words[1].endswith(("composer", "composer.phar")):
        yield from _composer(command._replace(words=command.words[1:]), tree)


ECOSYSTEM = Ecosystem(
    manifests={r"composer\.json": _composer_json},
    installers={"composer": _composer, "composer.phar": _composer, "php": _php},
    languages=("php",),
    modules_of=_modules_of,
    nested_modules=("GuzzleHttp\\Promise", "GuzzleHttp\\Psr7"),
)
