"""Writing policy files on request: a new ADR, or a folder in the configuration."""

import os
import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from mneme.decisions.adr import id_from_name, is_decision_name, read_adr
from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.model import Decision, Status
from mneme.workspace import files

DEFAULT_FOLDER = "docs/adr"
_FIRST_CONFIG = """\
# "strict" blocks a change that breaks a decision. "warn" lets it through, and says so.
mode = "strict"
"""


def home_folder(corpus: Corpus) -> str:
    """The project's own ADR folder that holds the most decisions."""
    own = [folder.path for folder in corpus.folders if not folder.namespace] or [DEFAULT_FOLDER]
    return max(own, key=lambda folder: sum(d.path.startswith(folder + "/") for d in corpus.decisions))


def compose(
    title: str,
    status: Status,
    context: str,
    decision: str,
    constraints: Sequence[str],
    fields: dict[str, object] | None = None,
) -> str:
    import yaml

    # The status is in the front matter, which nothing in the text below can override.
    front = {**(fields or {}), "status": status.value, "date": date.today()}
    bullets = "\n".join(text if text.startswith("<!--") else "- " + text.replace("\n", "\n  ") for text in constraints)
    sections = {"Context": context, "Decision": decision, "Constraints": bullets}
    body = "".join(f"\n## {name}\n\n{text.strip()}\n" for name, text in sections.items() if text.strip())
    return f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True)}---\n# {' '.join(title.split())}\n{body}"


def has_text(decision: Decision, composed: str) -> bool:
    """Whether the decision says the same, whatever its date and status."""
    return decision.body.split() == composed.split("\n---\n", 1)[1].split()


def write_adr(corpus: Corpus, title: str, text: str, rules_wanted: int = 0) -> Decision:
    """Save the text under the next number. One that does not load is refused."""
    if not title.strip():
        raise MnemeError("the title is empty", "State the decision in a few words.")
    folder = home_folder(corpus)
    full = os.path.join(corpus.root, folder)
    names = sorted(filter(is_decision_name, os.listdir(full))) if os.path.isdir(full) else []
    ids = [*map(id_from_name, names), *(decision.id for decision in corpus.decisions)]
    number = max((int(found[1]) for name in ids if (found := re.fullmatch(r"ADR-(\d{1,6})", name))), default=0) + 1
    style = re.match(r"(?i)(adr[-_]?|)(\d{1,6})\D", names[-1]) if names else None
    prefix = f"{style[1]}{number:0{len(style[2])}}" if style else f"{number:04}"
    ascii_title = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    name = f"{prefix}-{'-'.join(re.findall(r'[a-z0-9]+', ascii_title))[:60].strip('-') or 'decision'}.md"
    path = f"{folder}/{name if is_decision_name(name) else prefix + '-decision.md'}"
    if re.search("[\0\ud800-\udfff]", text):
        raise MnemeError("the text is not valid Unicode", "Remove the stray characters.")
    loaded = read_adr(path, text)
    for problem in (problem for problem in loaded.problems if problem.is_error):
        raise MnemeError(problem.message, problem.remedy)
    if len(loaded.decisions[0].rules) < rules_wanted:
        raise MnemeError(
            "a rule does not name its kind", "Write it as KIND: value, such as FORBID_DEPENDENCY: requests."
        )
    os.makedirs(full, exist_ok=True)
    with open(os.path.join(corpus.root, path), "x", encoding="utf-8") as file:
        file.write(text)
    return loaded.decisions[0]


def record_folders(root: str, folders: Sequence[str]) -> None:
    """Add to `adr_dirs`, keeping the configuration's comments. A missing file is started."""
    import tomlkit

    path = os.path.join(root, CONFIG_FILE)
    old = Path(path).read_bytes().decode("utf-8-sig") if os.path.exists(path) else _FIRST_CONFIG
    document = tomlkit.parse(old)
    if folders:
        if not isinstance(listed := document.get("adr_dirs"), tomlkit.items.Array):
            entries, listed = document.unwrap().get("adr_dirs", []), tomlkit.array()
            listed.extend(entries if isinstance(entries, list) else [entries])
            document.pop("adr_dirs", None)
            document["adr_dirs"] = listed
        listed.extend(folders)
    files.replace_atomically(path, tomlkit.dumps(document))
