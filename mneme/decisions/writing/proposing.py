"""Writing rules into a sheet or an accepted ADR, and accepting or rejecting those that are proposed there."""

import re
from collections.abc import Sequence
from pathlib import Path

from mneme.decisions.adrs.adr import read_adr
from mneme.decisions.corpus import Corpus, is_editable
from mneme.decisions.homes import PERSONAL_NAMESPACE, PROJECT_SHEET, SHEET_NAME
from mneme.decisions.loaded import Loaded
from mneme.decisions.markup import is_markdown
from mneme.decisions.reach import personal_folder
from mneme.decisions.sheet import read_sheet, sections_of, slug_of
from mneme.decisions.syntax.document import Block, parse, plain
from mneme.decisions.writing.composing import as_loaded, fence
from mneme.errors import MnemeError
from mneme.model import Decision, Status
from mneme.workspace.platforms import native
from mneme.workspace.root import require_inside
from mneme.workspace.saving import replace_atomically

_FIRST_LINES = "# Rules\n\nmneme holds coding agents to these. Each `##` section is one decision.\n"
_PROPOSED_MARK = re.compile(r"(?i)(mneme)[ \t]+proposed")


def propose_in_sheet(
    corpus: Corpus, title: str, rules: Sequence[str], why: str = "", source: str = "", quote: str = ""
) -> Decision:
    """Add a proposal to the project's sheet."""
    return add_section(corpus.root, title, rules, Status.PROPOSED, why, source, quote)


def add_section(
    root: str | None, title: str, rules: Sequence[str], status: Status, why: str = "", source: str = "", quote: str = ""
) -> Decision:
    """Add a decision at the end of a project's sheet or, with no root, the person's."""
    if not slug_of(plain(title)):
        raise MnemeError("the title is empty", "State the decision in a few words.")
    path, namespace = (PROJECT_SHEET, "") if root else (f"{personal_folder()}/{SHEET_NAME}", PERSONAL_NAMESPACE)
    old = _read(root, path) or _FIRST_LINES
    earlier = read_sheet(path, as_loaded(old), namespace)
    parts = [
        f"## {_unused_title(title, earlier)}",
        _as_prose(why),
        source and f"Source: {_as_prose(source)}",
        quote and f"> {_as_prose(quote)}",
        fence(rules, status) if rules or status is Status.PROPOSED else "",
    ]
    new = _with_lines(old, len(_lines(old)), "\n\n".join(filter(None, parts)))
    loaded = read_sheet(path, as_loaded(new), namespace)
    _require_no_new_problem(earlier, loaded)
    if len(loaded.decisions) != len(earlier.decisions) + 1:
        raise MnemeError("nothing can be added at its end", "Close the fence or comment that is open there.", path=path)
    if len(loaded.decisions[-1].rules) < len(rules):
        raise MnemeError("a rule does not name its kind", "Write it as KIND: value, such as FORBID_CALL: eval.")
    _write(root, path, new)
    return loaded.decisions[-1]


def propose_in_adr(corpus: Corpus, decision: Decision, rules: Sequence[str]) -> Decision:
    """Add a proposed fence to the ADR that the rules come from. One that cannot hold it gets a section of the sheet."""
    is_own_adr = is_editable(decision) and is_markdown(decision.path) and not is_in_a_sheet(decision)
    if not is_own_adr:
        return propose_in_sheet(corpus, decision.title, rules, why=decision.why, source=decision.path)
    old = _read(corpus.root, decision.path)
    line, heading = _end_of_constraints(old)
    new = _with_lines(old, line, heading + fence(rules, Status.PROPOSED))
    earlier, loaded = (read_adr(decision.path, as_loaded(text)) for text in (old, new))
    _require_no_new_problem(earlier, loaded)
    (before,), (after,) = earlier.decisions, loaded.decisions
    if len(after.rules + after.proposed_rules) <= len(before.rules + before.proposed_rules):
        raise MnemeError("no rule can be added to it", "Close the fence or comment that is open.", path=decision.path)
    _write(corpus.root, decision.path, new)
    return after.as_proposal()


def _end_of_constraints(text: str) -> tuple[int, str]:
    """How many lines come before a new fence, and the heading that it needs if the ADR has none."""
    headings = [block for block in parse(as_loaded(text)).blocks if block.level]
    within = [block for block in headings if "constraints" in block.headings]
    if not within:
        return len(_lines(text)), "## Constraints\n\n"
    later = [block.line - 1 for block in headings if block.line > within[-1].line]
    return later[0] if later else len(_lines(text)), ""


def settle_fences(root: str, decision: Decision, status: Status) -> bool:
    """Take the word off a decision's proposed fences, or mark them rejected. False if it has none."""
    if not is_markdown(decision.path):
        return False
    own_root = None if decision.is_personal else root
    old = _read(own_root, decision.path)
    fences = [block for block in _blocks_of(decision, as_loaded(old)) if block.state is Status.PROPOSED]
    if not fences:
        return False
    lines = _lines(old)
    for block in fences:
        opening = block.line - 2
        lines[opening] = _PROPOSED_MARK.sub(r"\1" if status is Status.ACCEPTED else rf"\1 {status}", lines[opening])
    new = "".join(lines)
    reader = read_sheet if is_in_a_sheet(decision) else read_adr
    known = reader(decision.path, as_loaded(old)).problems
    for problem in reader(decision.path, as_loaded(new)).problems:
        if problem.is_error and problem not in known:
            raise MnemeError(problem.message, problem.remedy, path=problem.path, line=problem.line)
    _write(own_root, decision.path, new)
    return True


def _blocks_of(decision: Decision, text: str) -> list[Block]:
    document = parse(text)
    if not is_in_a_sheet(decision):
        return [block for block in document.blocks if "constraints" in block.headings]
    slug = decision.id.rpartition("/")[2]
    namesakes = [section for section in sections_of(document, text) if section.slug == slug]
    same = [section for section in namesakes if section.body == decision.body]
    return [block for section in same or namesakes for block in section.blocks]


def is_in_a_sheet(decision: Decision) -> bool:
    return decision.is_personal or decision.path.lower() == PROJECT_SHEET


def _unused_title(title: str, sheet: Loaded) -> str:
    taken = {decision.id.rpartition("/")[2] for decision in sheet.decisions}
    line = _as_prose(title).rstrip("# ")
    choices = (line, *(f"{line} ({number})" for number in range(2, len(taken) + 2)))
    return next(choice for choice in choices if slug_of(plain(choice)) not in taken)


def _as_prose(text: str) -> str:
    """One line that cannot open a heading, a list, a fence or a comment."""
    line = " ".join(text.split()).replace("```", "`").replace("<!--", "<! --")
    return re.sub(r"^([#>~ ]|[-+*] |\d+[.)] |<(?=[A-Za-z/?!]))+", "", line)


def _require_no_new_problem(earlier: Loaded, now: Loaded) -> None:
    known = {problem.message for problem in earlier.problems}
    for problem in now.problems:
        does_not_load = problem.is_error or problem.message.startswith("a proposed rule does not load")
        if does_not_load and problem.message not in known:
            raise MnemeError(problem.message, problem.remedy)


def _lines(text: str) -> list[str]:
    """With their ends, which are only those that Markdown knows."""
    return [line for line in re.split(r"(?<=\n)|(?<=\r)(?!\n)", text) if line]


def _with_lines(text: str, after: int, added: str) -> str:
    """The text with a passage after so many lines, between blank lines, and with the file's own line ends."""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = _lines(text)
    above, below = "".join(lines[:after]), "".join(lines[after:])
    while not above.endswith(newline * 2):
        above += newline
    return above + added.replace("\n", newline) + newline + (newline + below if below else "")


def _read(root: str | None, path: str) -> str:
    if root:
        require_inside(root, path)
    try:
        return Path(root or "", path).read_bytes().decode()
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        raise MnemeError("the file is not UTF-8", "Save it as UTF-8.", path=path) from error


def _write(root: str | None, path: str, text: str) -> None:
    if re.search("[\0\ud800-\udfff]", text):
        raise MnemeError("the text is not valid Unicode", "Remove the stray characters.")
    replace_atomically(native.join(root or "", path), text)
