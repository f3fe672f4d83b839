"""What a pack or a repository has to share. Only the texts of its decisions are taken."""

import os
import posixpath
import re
import tempfile
from importlib import resources
from typing import NamedTuple

from mneme.decisions.adrs.names import is_decision_name, is_numbered_record
from mneme.decisions.corpus import Corpus, load_corpus
from mneme.decisions.homes import PROJECT_SHEET, SHEET_NAME
from mneme.decisions.markup import is_document
from mneme.decisions.policy_files import PolicyFiles
from mneme.decisions.reach import LIBRARY
from mneme.errors import MnemeError, did_you_mean
from mneme.version import VERSION
from mneme.workspace.git.cloning import clone_latest
from mneme.workspace.platforms import native

_IS_A_URL = re.compile(r"[\w+.-]+://|[^/\\:]{2,}:")
_LOGIN_IN_URL = re.compile(r"(?i)^(https?://)[^/]*@|^(\w+://[^/:@]*):[^/]*(?=@)")
# A name that is safe on every system, and that cannot lead out of its folder.
_PLAIN_NAME = re.compile(r'[^.\\:*?"<>|\x00-\x1f][^\\:*?"<>|\x00-\x1f]*')


class Copy(NamedTuple):
    source: str  # A pack's name, or an address with no login in it.
    version: str  # The commit or, for a pack, mneme's version.
    texts: dict[str, str]  # By their paths in the shared folder.


def pack_names() -> list[str]:
    folder = resources.files("mneme") / "packs"
    names = [entry.name for entry in folder.iterdir()] if folder.is_dir() else []
    return sorted(name.removesuffix(".md") for name in names if name.endswith(".md"))


def spelt_out(source: str) -> str:
    """A source as it is fetched from anywhere: a pack's name, a URL or an absolute path."""
    if source.lower() in pack_names():
        return source.lower()
    if _IS_A_URL.match(source):
        return source
    folder, mark, branch = source.partition("#")
    if os.path.isdir(native.expanduser(folder)):
        return native.realpath(native.expanduser(folder)) + mark + branch
    remedy = f"{did_you_mean(source, pack_names())} Or give the URL of a git repository."
    raise MnemeError(f"{source!r} is no pack, git URL or folder", remedy)


def without_login(source: str) -> str:
    return _LOGIN_IN_URL.sub(lambda found: found[1] or found[2], source)


def default_name(source: str) -> str:
    address = source.partition("#")[0].rstrip("/").removesuffix(".git").rstrip("/")
    return re.sub(r"[^\w.-]", "-", re.split(r"[/:]", address)[-1]).strip(".-")


def fetch(source: str) -> Copy:
    if source in pack_names():
        text = (resources.files("mneme") / "packs" / f"{source}.md").read_text(encoding="utf-8")
        return Copy(source, VERSION, {SHEET_NAME: text})
    url, _, branch = source.partition("#")
    with tempfile.TemporaryDirectory(prefix="mneme-", ignore_cleanup_errors=True) as scratch:
        try:
            tree, commit = clone_latest(url, branch, f"{native.realpath(scratch)}/source")
            return Copy(without_login(source), commit, _decisions_in(PolicyFiles(tree, LIBRARY)))
        except MnemeError as error:
            message = error.message.replace(url, without_login(url))
            raise MnemeError(message, error.remedy, path=without_login(source)) from error


def _decisions_in(files: PolicyFiles) -> dict[str, str]:
    corpus = load_corpus(files)
    for error in corpus.errors:
        is_outside = "mneme trust" in error.remedy
        cause = f"it names {error.path}, which is outside it" if is_outside else str(error).rstrip(".")
        raise MnemeError(f"it does not load: {cause}", "Nothing was changed.")
    own = [decision.path for decision in corpus.decisions if "/" not in decision.id and is_document(decision.path)]
    paths = list(dict.fromkeys(own)) or _at_the_top(files)
    if not paths:
        remedy = f"It needs ADRs in a usual folder or at its top, or a {PROJECT_SHEET} or {SHEET_NAME}."
        raise MnemeError("it has no decisions", remedy)
    names = [_name_in_copy(corpus, path) for path in paths]
    if len({name.lower() for name in names}) < len(names):
        raise MnemeError("two of its decisions have one file name", "Rename one of them there.")
    for name in names:
        if not all(map(_PLAIN_NAME.fullmatch, name.split("/"))):
            raise MnemeError(f"{name!r} is not a plain file name", "Rename it there.")
    try:
        return {name: files.read(path) or "" for name, path in zip(names, paths, strict=True)}
    except MnemeError as error:
        raise MnemeError(f"it does not load: {error}", "Nothing was changed.") from error


def _at_the_top(files: PolicyFiles) -> list[str]:
    """A repository that holds nothing but rules needs no folder for them."""
    names = [name for name, is_folder in sorted((files.children("") or {}).items()) if not is_folder]
    return [name for name in names if name == SHEET_NAME or (is_decision_name(name) and is_numbered_record(name))]


def _name_in_copy(corpus: Corpus, path: str) -> str:
    if path.lower() == PROJECT_SHEET:
        return SHEET_NAME
    folders = [folder.path for folder in corpus.folders if path.startswith(f"{folder.path}/")]
    return posixpath.relpath(path, folders[0]) if folders else path
