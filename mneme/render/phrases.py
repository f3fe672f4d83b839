"""Wording that the renderers share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from mneme.errors import place
from mneme.model import Finding, Report, Rule, Severity, Unevaluated

_CONTROL = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_WORDS_OF_A_BAN = (
    "a all allowed always an and any are avoid banned be directly do don forbidden instead is must never no not of "
    "only our prefer rather shall should t than the this to use used using we will you"
)
_AN_ORDER = r"(?i)(never|always|do not|don't|avoid|prefer|use(?! of)) (?!.*\b(so|otherwise|as|to (avoid|keep))\b)"
_BEFORE_A_REASON = r"[:;] | [-\u2013\u2014] |,? (?:because|since) "
_LEVELS = {Severity.FAIL: "error", Severity.WARN: "warning", Severity.ASK: "needs approval", Severity.NOTE: "note"}


def escaped(text: str) -> str:
    """Text that cannot move a cursor or start a line of its own."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str, width: int = 400) -> str:
    """Escaped text, cut at a width."""
    shown = escaped(text[:width])
    return shown + "..." if len(text) > width else shown


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def whole_rule(rule: Rule) -> str:
    """What a rule demands and where, however long that is."""
    from mneme.rules import kind_named  # `mneme --help` needs this module, but no rule.

    text = kind_named(rule.kind).describe(rule).replace("\n", " ")
    if rule.include_paths:
        # Without the comma, the scope would seem to belong to the rule's exception.
        text += ", in " if ", except " in text or ", though " in text else " in "
        text += ", ".join(rule.include_paths)
    if rule.exclude_paths:
        text += f" (except {', '.join(rule.exclude_paths)})"
    if rule.severity is Severity.ASK:
        text += ", unless a person approves"
    return escaped(text)


def rule_in_words(rule: Rule) -> str:
    return one_line(whole_rule(rule), 600)


def level(finding: Finding) -> str:
    return _LEVELS[finding.rule.severity]


def where(finding: Finding) -> str:
    return one_line(place(finding.path, finding.line))


def sample(findings: Sequence[Finding], most: int, by_rules: bool = False) -> list[Finding]:
    """Up to `most` findings, in their order. The first of every file, or rule, is chosen before any second."""
    seen: Counter[str | Rule] = Counter()
    ranks = []
    for position, finding in enumerate(findings):
        group = finding.rule if by_rules else finding.path
        ranks.append((seen[group], position))
        seen[group] += 1
    chosen = sorted(position for _, position in sorted(ranks)[:most])
    return [findings[position] for position in chosen]


def by_rule(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: dict[tuple[str, Rule], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.decision.id, finding.rule), []).append(finding)
    return list(groups.values())


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def why(finding: Finding) -> str:
    """The decision's reason, less what only gives an order or repeats its title, its rule or what to do instead."""
    rule = finding.rule
    return _without_repetition(finding.decision.why, f"{finding.decision.title} {whole_rule(rule)} {rule.instead}")


@lru_cache(maxsize=256)
def _without_repetition(reason: str, told: str) -> str:
    said = _words(f"{told} {_WORDS_OF_A_BAN}")
    sentences = re.split(r"(?<=[.!?]) ", reason)
    return " ".join(filter(None, (_reason_in(sentence, said) for sentence in sentences)))


def _reason_in(sentence: str, said: set[str]) -> str:
    """Of "Never use X, because Y", only Y is a reason."""
    first, *rest = re.split(_BEFORE_A_REASON, sentence, maxsplit=1)
    if not (_words(first) <= said or re.match(_AN_ORDER, first)):
        return sentence
    reason = _reason_in(rest[0], said) if rest else ""
    return reason[:1].upper() + reason[1:] if re.match(r"[a-z]+ ", reason) else reason


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def chain(finding: Finding) -> str:
    """The files along an indirect import or a circle, or ""."""
    return one_line(" -> ".join(finding.chain), 1000)


def gap_in_words(gap: Unevaluated) -> str:
    return one_line(f"{gap.path}: {gap.reason}" if gap.path else gap.reason)


def message(finding: Finding) -> str:
    """A finding in a few sentences, for annotations."""
    sentences = [f"{one_line(finding.decision.title)}: {rule_in_words(finding.rule)}."]
    if not finding.line:  # There is no line beside which to show it.
        sentences.append(f"Found: {one_line(finding.snippet or finding.trigger)}.")
    if finding.chain:
        sentences.append(f"Through: {chain(finding)}.")
    if finding.advice:
        sentences.append(one_line(finding.advice, 700))
    if finding.rule.instead:
        sentences.append(f"Instead: {one_line(finding.rule.instead, 700)}")
    return " ".join(sentences)


def totals(report: Report) -> str:
    """How many findings there are of each severity."""
    errors = sum(finding.rule.severity is Severity.FAIL for finding in report.violations)
    text = f"{counted(errors, 'error')} and {counted(len(report.violations) - errors, 'warning')}"
    if report.needs_approval:
        text += f"; {len(report.needs_approval):,} for a person to approve"
    if report.notes:
        text += f"; {counted(len(report.notes), 'note')}"
    return text


def result(report: Report) -> str:
    return "INCOMPLETE" if report.errors else report.verdict.value
