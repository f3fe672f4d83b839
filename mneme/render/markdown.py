"""Reports as Markdown: one on a project's decisions, and one on a branch."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from mneme import limits
from mneme.errors import place
from mneme.model import Finding, Report, Status
from mneme.render import phrases
from mneme.render.overview import Excuse, Standing, diagrams
from mneme.render.phrases import by_rule, counted, escaped, one_line, where, whole_rule
from mneme.workspace.tree import Tree


def project(standings: Sequence[Standing], audit: Report, tally: str) -> str:
    """Each decision in a table, and then a section for each that has rules."""
    blocks = ["# Decisions", f"{tally}."]
    if standings:
        rows = map(_row, sorted(standings, key=lambda standing: not standing.coverage))
        blocks.append(_table(["Decision", "Standing", "Debt", "Waivers", "Stopped", "Approved"], rows))
        blocks.append(
            "Debt is what the code breaks today, and it never blocks. "
            "Stopped counts the agents' calls that the gate blocked or caught in this checkout, "
            "and Approved those that a person let through."
        )
    for standing in standings:
        if standing.coverage:
            blocks += _section(standing)
    return "\n\n".join([*blocks, *_what_is_missing(audit)])


def _row(standing: Standing) -> list[str]:
    decision = standing.decision
    name = _prose(f"{decision.id}: {decision.title}")
    if not standing.coverage:
        return [name, "guidance only" if decision.status is Status.ACCEPTED else decision.status.value, "", "", "", ""]
    stops = standing.stops
    figures = (len(standing.debt), len(standing.waivers), stops["blocked"] + stops["caught"], stops["approved"])
    state = "enforced" if standing.is_enforced else "not enforced: its rules can read no file"
    return [name, state, *(f"{figure:,}" for figure in figures)]


def _section(standing: Standing) -> Iterator[str]:
    decision = standing.decision
    yield f"## {_prose(f'{decision.id}: {decision.title}')}"
    rules = []
    for entry in standing.coverage:
        line = f"Rule: {_prose(whole_rule(entry.rule))}."
        if entry.reads_files:
            line += f" It reads {counted(entry.readable, 'file')}."
        if entry.unreadable:
            line += f" It cannot read all of {counted(len(entry.unreadable), 'file')}."
        rules.append(line)
    yield "\n".join(f"- {line}" for line in rules)
    yield from (f"```mermaid\n{diagram}\n```" for diagram in standing.diagrams)
    if standing.debt:
        by_file = Counter(finding.path for finding in standing.debt)
        yield f"Debt: {counted(len(standing.debt), 'finding')} in {counted(len(by_file), 'file')}."
        yield _bullets([f"{_code(path)}: {number:,}" for path, number in by_file.most_common()])
    if standing.waivers:
        yield _waivers(standing.waivers)
    calls = {outcome: f"{outcome} {counted(number, 'call')}" for outcome, number in standing.stops.items() if number}
    approved = calls.pop("approved", "")
    if calls:
        yield f"The gate {' and '.join(calls.values())}."
    if approved:
        yield f"A person {approved}."


def _waivers(waivers: Iterable[Excuse]) -> str:
    rows = [
        [_code(place(waiver.path, waiver.line)), _text(waiver.flaw or waiver.until or "never"), _text(waiver.reason)]
        for waiver in waivers
    ]
    return _table(["Waiver", "Expires", "Reason"], rows)


def branch(report: Report, base: str, tree: Tree) -> str:
    """What a branch introduces, for its reviewer."""
    summary = f"Against {_code(base)}: {phrases.totals(report)}; {counted(len(report.checked), 'changed file')} checked"
    if report.old_debt:
        summary += f"; {counted(report.old_debt, 'older finding')} not counted"
    blocks = [f"# Decisions: {phrases.result(report)}", f"{summary}."]
    for group in by_rule(report.findings):
        blocks += _findings(group, tree)
    if report.policy_changes:
        blocks += ["## The policy is weakened", _bullets([_text(change.message) for change in report.policy_changes])]
    if report.waived:
        waivers = (
            Excuse(w.finding.path, w.line, w.until, f"{w.finding.decision.id}: {w.reason}") for w in report.waived
        )
        blocks += ["## Waived", _waivers(dict.fromkeys(waivers))]
    return "\n\n".join([*blocks, *_what_is_missing(report)])


def _findings(group: Sequence[Finding], tree: Tree) -> Iterator[str]:
    decision, rule = group[0].decision, group[0].rule
    yield f"## {phrases.level(group[0]).capitalize()}: {_prose(f'{decision.id}: {decision.title}')}"
    notes = {"Rule": f"{whole_rule(rule)}.", "Why": phrases.why(group[0]), "Instead": rule.instead}
    yield " ".join(f"**{label}:** {_prose(text)}" for label, text in notes.items() if text)
    yield _bullets([_finding(finding) for finding in group], limits.GAPS_ANNOTATED)
    yield from (f"```mermaid\n{diagram}\n```" for diagram in diagrams([rule], group, tree))


def _finding(finding: Finding) -> str:
    text = f"{_code(where(finding))}: {_code(one_line(finding.snippet.strip() or finding.trigger, 120))}"
    return f"{text}, through {_code(phrases.chain(finding))}" if finding.chain else text


def _what_is_missing(report: Report) -> Iterator[str]:
    if report.errors:
        yield "## Errors"
        yield _bullets([_prose(str(problem)) for problem in report.errors])
    if report.unevaluated:
        yield "## Not checked"
        yield _bullets([_text(phrases.gap_in_words(gap)) for gap in report.unevaluated])


def _bullets(lines: Sequence[str], most: int = limits.PLACES_SHOWN) -> str:
    shown = list(lines[:most])
    if len(lines) > most:
        shown.append(f"and {len(lines) - most:,} more, which `--json` lists")
    return "\n".join(f"- {line}" for line in shown)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _text(text: str) -> str:
    """Text that makes no link, image, tag or emphasis."""
    return re.sub(r"[\\`*\[\]<>~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)", r"\\\g<0>", escaped(text))


def _code(text: str) -> str:
    shown = escaped(text)
    ticks = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    return f"{ticks} {shown} {ticks}" if "`" in shown else f"`{shown}`"


def _prose(text: str) -> str:
    """Like `_text`, but its code spans stay."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", text)
    return "".join(_code(piece) if number % 2 else _text(piece) for number, piece in enumerate(pieces))
