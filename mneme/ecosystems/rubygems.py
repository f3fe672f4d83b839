"""Ruby's gems. A Gemfile and a gemspec are read, and never run."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from mneme.ecosystems import documents, folders
from mneme.ecosystems.arguments import Arguments
from mneme.ecosystems.ecosystem import Ecosystem, Install, Package, Spelling
from mneme.errors import CannotTell
from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree

_MANIFESTS = ("Gemfile", "gems.rb")
_BUNDLE_OPTIONS = "-v --version -g --group -s --source -r --require --path --git --github --branch --ref --glob"
_GEM_OPTIONS = "-v --version -i --install-dir -n --bindir -s --source --platform -g --file -P --trust-policy --without"

_COMMENTS = rb"(?m)(?P<comment>#.*|^=begin(?s:.*?)^=end)" rb'|"(?:[^"\\\n]|\\.)*"' rb"|'(?:[^'\\\n]|\\.)*'"
_CALL = rb"(?m)(?:(?:^|[;{|]|\b(?:do|then|else))[ \t]*gem|\.add_(?:runtime_|development_)?dependency)[ \t(]\s*"
_DECLARATION = _CALL + rb"""(?:["']|%q[<({])([\w.-]+)["'>)}](?=(.*))"""
_COMPUTED = _CALL + rb'(?:[A-Za-z*]|"[\w.-]*#\{)'
# Gems that are not required by their own names.
_FEATURES = {
    "actioncable": "action_cable",
    "actionmailer": "action_mailer",
    "actionview": "action_view",
    "activejob": "active_job",
    "activemodel": "active_model",
    "activerecord": "active_record",
    "activestorage": "active_storage",
    "activesupport": "active_support",
    "concurrent-ruby": "concurrent",
    "rest-client": "rest_client",
    "rubyzip": "zip",
}


def _modules_of(name: str) -> list[str]:
    """By convention the gem net-ssh is required as net/ssh."""
    return [_FEATURES.get(name, name.replace("-", "/"))]


def _is_named(name: str, value: str) -> bool:
    return fnmatchcase(name.lower(), value.lower()) or value in _modules_of(name)


SPELLING = Spelling(str.lower, _is_named)


def _gems(source: Source) -> Iterator[Package]:
    code = documents.blanked(source.data, _COMMENTS)
    for found in re.finditer(_DECLARATION, code):
        is_local = re.search(rb"\bpath:|:path\b", found[2]) is not None
        yield Package(SPELLING, found[1].decode(), *found.span(1), is_local)
    if re.search(_COMPUTED, code):
        raise CannotTell("some of its gems are known only when it runs")


def _installs(specifiers: list[str] | None, command: Command, tree: Tree) -> Iterator[Install]:
    for specifier in specifiers or ():
        found = re.match(r"[A-Za-z][\w.-]*(?=:|$)", specifier)
        if found and not specifier.endswith(".gem"):
            folder = folders.nearest(folders.working_folder(command, tree), _MANIFESTS, tree)
            yield Install(Package(SPELLING, found[0]), folders.paths_in(folder, _MANIFESTS))


def _bundle(command: Command, tree: Tree) -> Iterator[Install]:
    return _installs(Arguments(command.words, _BUNDLE_OPTIONS).after("add"), command, tree)


def _gem(command: Command, tree: Tree) -> Iterator[Install]:
    # What follows `--` is for the build of a native extension.
    words = command.words[: command.words.index("--")] if "--" in command.words else command.words
    return _installs(Arguments(words, _GEM_OPTIONS).after("install", "i"), command, tree)


ECOSYSTEM = Ecosystem(
    manifests={r"gemfile|gems\.rb|[^/]+\.gem(?:spec|file)": _gems},
    installers={"bundle": _bundle, "bundler": _bundle, "gem": _gem},
    languages=("ruby",),
    modules_of=_modules_of,
)
