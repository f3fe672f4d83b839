"""From the fields that were written to a rule."""

from mneme.errors import did_you_mean
from mneme.model import Rule, Severity
from mneme.rules import kind_named
from mneme.rules.fields import Fields

COMMON_FIELDS = ("value", "include_paths", "exclude_paths", "severity", "instead", "examples")


def build_rule(kind_name: str, fields: Fields, line: int | None = None) -> Rule:
    kind = kind_named(kind_name)
    allowed = (*COMMON_FIELDS, *kind.fields)
    for name in fields.names():
        if name not in allowed:
            raise fields.error(name, f"{kind_name} has no field {name!r}", did_you_mean(name, allowed))
    written_value = fields.raw("value")
    if not written_value or not str(written_value).strip():
        remedy = "Put one after the colon. In the long form, quote one that holds #."
        raise fields.error("value", f"{kind_name} has no value", remedy)
    if "include_paths" in fields.names() and not fields.texts("include_paths"):
        remedy = "List a glob, or leave it out to cover every file."
        raise fields.error("include_paths", "include_paths is empty", remedy)
    value, options = kind.read(fields)
    bad_examples, good_examples = _examples(fields)
    return Rule(
        kind_name,
        value,
        options,
        include_paths=fields.globs("include_paths"),
        exclude_paths=fields.globs("exclude_paths"),
        severity=Severity(fields.choice("severity", ("fail", "warn", "ask", "note")).upper()),
        instead=" ".join(fields.text("instead").split()),
        bad_examples=bad_examples,
        good_examples=good_examples,
        line=line,
        before=_before(fields),
    )


def _before(fields: Fields) -> tuple[str, ...]:
    if "before" not in fields.names():
        return ()
    from mneme.rules.work import due  # It loads the tables of commands, which most rules do without.

    return due.read(fields)


def _examples(fields: Fields) -> tuple[tuple[str, ...], tuple[str, ...]]:
    written = fields.raw("examples")
    if written is None:
        return (), ()
    if not isinstance(written, dict):
        raise fields.error("examples", "examples is not a mapping", "Write `examples: {bad: [...], good: [...]}`.")
    examples = Fields(written, getattr(written, "lines", None))
    for name in examples.names():
        if name not in ("bad", "good"):
            raise fields.error("examples", f"examples cannot be {name!r}", did_you_mean(name, ("bad", "good")))
    return examples.texts("bad"), examples.texts("good")
