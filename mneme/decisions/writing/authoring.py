"""Writing policy files on request: a new ADR, an ADR's acceptance, or a folder in the configuration."""

import os
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

from mneme.decisions.adrs.adr import read_adr
from mneme.decisions.adrs.names import id_from_name, is_decision_name, may_be_an_index
from mneme.decisions.adrs.status import stated_status
from mneme.decisions.adrs.vocabulary import STATUS_WORDS
from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.corpus import Corpus, is_editable
from mneme.decisions.markup import is_document
from mneme.decisions.syntax.directives import GUIDANCE_ONLY, Directive
from mneme.decisions.syntax.document import parse
from mneme.decisions.writing.composing import as_loaded, fence
from mneme.decisions.writing.proposing import is_in_a_sheet, settle_fences
from mneme.errors import MnemeError
from mneme.model import Decision, Status
from mneme.workspace.platforms import native
from mneme.workspace.root import require_inside
from mneme.workspace.saving import replace_atomically

DEFAULT_FOLDER = "docs/adr"
_LONGEST_SLUG = 60
_STATUS_LINES = 30  # How far below its label a status may be, as in a table or a history.


def home_folder(corpus: Corpus) -> str:
    """The project's own ADR folder that holds the most decisions."""
    own = [folder.path for folder in corpus.folders if not folder.namespace] or [DEFAULT_FOLDER]
    return max(own, key=lambda folder: sum(d.path.startswith(folder + "/") for d in corpus.decisions))


def rule_text(kind: str, fields: Mapping[str, object]) -> str:
    """A rule as it is written after its bullet. Empty fields are left out."""
    import yaml

    given = {name: value for name, value in fields.items() if value}
    value = given["value"]
    if len(given) == 1 and isinstance(value, str) and re.fullmatch(r"[\w@.*/-][\w@.*/ :-]*(?<! )", value):
        return f"{kind}: {value}"
    lines = [f"{kind}:"]
    for name, value in given.items():
        flow_style = None if isinstance(value, list | dict) else False  # None puts a list of texts on one line.
        dumped = yaml.safe_dump(
            {name: value}, default_flow_style=flow_style, sort_keys=False, allow_unicode=True, width=1000
        )
        lines.append(textwrap.indent(dumped.rstrip("\n"), "    "))
    return "\n".join(lines)


def is_rule(constraint: str) -> bool:
    directive = Directive.of(constraint.strip())
    return directive is not None and directive.is_meant_as_rule and directive.kind != GUIDANCE_ONLY


def compose(
    title: str,
    status: Status,
    sections: Mapping[str, str],
    constraints: Sequence[str],
    fields: Mapping[str, object] | None = None,
) -> str:
    """An ADR's text. Of the constraints, the rules go in a fence and the prose in bullets."""
    import yaml

    # The status is in the front matter, which nothing in the text below can override.
    front = {**(fields or {}), "status": status.value, "date": date.today()}
    parts = [f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True)}---\n# {' '.join(title.split())}"]
    for name, text in {**sections, "Constraints": _constraints(constraints)}.items():
        if text.strip():
            parts.append(f"## {name}\n\n{text.strip()}")
    return "\n\n".join(parts) + "\n"


def _constraints(constraints: Sequence[str]) -> str:
    prose = [text for text in constraints if not is_rule(text)]
    bullets = "\n".join(text if text.startswith("<!--") else "- " + text.replace("\n", "\n  ") for text in prose)
    rules = list(filter(is_rule, constraints))
    return f"{bullets}\n\n{fence(rules)}" if rules else bullets


def has_text(decision: Decision, composed: str) -> bool:
    """Whether the decision says the same, whatever its date and status, and whether or not its rules are fenced."""

    def lines(body: str) -> list[str]:
        return sorted(line.strip() for line in body.split("\n") if line.strip() and not line.startswith("```"))

    return lines(decision.body) == lines(parse(composed).body)


def load_composed(text: str, path: str = "proposal.md", rules_wanted: int = 0) -> Decision:
    """The decision that a composed text states. One that does not load is refused."""
    if re.search("[\0\ud800-\udfff]", text):
        raise MnemeError("the text is not valid Unicode", "Remove the stray characters.")
    loaded = read_adr(path, text)
    for problem in loaded.problems:
        if problem.is_error:
            raise MnemeError(problem.message, problem.remedy)
    if len(loaded.decisions[0].rules) < rules_wanted:
        remedy = "Write it as KIND: value, such as FORBID_DEPENDENCY: requests, and close any fence in the prose."
        raise MnemeError("a rule does not name its kind", remedy)
    return loaded.decisions[0]


def write_adr(corpus: Corpus, title: str, text: str, rules_wanted: int = 0) -> Decision:
    """Save a composed text under the next number."""
    if not title.strip():
        raise MnemeError("the title is empty", "State the decision in a few words.")
    folder = home_folder(corpus)
    path = f"{folder}/{_next_name(corpus, folder, title)}".removeprefix("./")
    decision = load_composed(text, path, rules_wanted)
    require_inside(corpus.root, path)
    os.makedirs(native.join(corpus.root, folder), exist_ok=True)
    with open(native.join(corpus.root, path), "x", encoding="utf-8", newline="\n") as file:
        file.write(text)
    return decision


def _next_name(corpus: Corpus, folder: str, title: str) -> str:
    """A file name in the style of the folder's latest."""
    full = native.join(corpus.root, folder)
    names = sorted(filter(is_decision_name, os.listdir(full))) if os.path.isdir(full) else []
    ids = [*map(id_from_name, names), *(decision.id for decision in corpus.decisions)]
    number = max((int(name[4:]) for name in ids if re.fullmatch(r"ADR-\d{1,6}", name)), default=0) + 1
    style = re.match(r"(?i)(adr[-_]?|)(\d{1,6})\D", names[-1]) if names else None
    prefix = f"{style[1]}{number:0{len(style[2])}}" if style else f"{number:04}"
    ascii_title = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", ascii_title))[:_LONGEST_SLUG].strip("-")
    name = f"{prefix}-{slug}.md"
    is_usable = slug and is_decision_name(name) and not may_be_an_index(name)
    return name if is_usable else f"{prefix}-decision.md"


def set_status(corpus: Corpus, decision: Decision, status: Status) -> None:
    """Replace the word that makes an ADR or a fence a proposal. Every other byte of the file stays."""
    by_hand = f"Change its status to {status} by hand."
    if not is_editable(decision) or not is_document(decision.path):
        raise MnemeError(f"{decision.id} is not one of this project's ADR files", by_hand, path=decision.path)
    has_fences = settle_fences(corpus.root, decision, status)
    if has_fences and is_in_a_sheet(decision):
        return
    require_inside(corpus.root, decision.path)
    full = native.realpath(native.join(corpus.root, decision.path))
    text = Path(full).read_bytes().decode()
    stated = stated_status(parse(as_loaded(text), decision.path))
    if has_fences and stated.status is Status.ACCEPTED:
        return
    for edited in _edits(text, stated.line or 1, status):
        if stated_status(parse(as_loaded(edited), decision.path)).status is status:
            replace_atomically(full, edited)
            return
    raise MnemeError(f"the status {stated.written!r} is not a word for proposed", by_hand, path=decision.path)


def _edits(text: str, line: int, status: Status) -> Iterator[str]:
    """The text with one word for "proposed" replaced, for each such word from a line on."""
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    start = len("".join(lines[: line - 1]))
    end = len("".join(lines[: line + _STATUS_LINES]))
    pattern = re.compile(rf"(?<![a-z]){STATUS_WORDS[Status.PROPOSED]}(?![a-z])", re.IGNORECASE)
    for word in pattern.finditer(text, start, end):
        spelt = status.value if word[0].islower() else status.value.capitalize()
        yield text[: word.start()] + spelt + text[word.end() :]


def record_folders(root: str, folders: Sequence[str]) -> None:
    """Add to `adr_dirs`, keeping the configuration's comments. A missing file is started."""
    import tomlkit

    from mneme.decisions.writing import first_config

    require_inside(root, CONFIG_FILE)
    path = native.join(root, CONFIG_FILE)
    old = Path(path).read_bytes().decode("utf-8-sig") if os.path.exists(path) else first_config.text()
    document = tomlkit.parse(old)
    if folders:
        listed = document.get("adr_dirs")
        if not isinstance(listed, tomlkit.items.Array):
            entries = document.unwrap().get("adr_dirs", [])
            listed = tomlkit.array()
            listed.extend(entries if isinstance(entries, list) else [entries])
            document.pop("adr_dirs", None)
            document["adr_dirs"] = listed
        listed.extend(folders)
    replace_atomically(path, tomlkit.dumps(document))
