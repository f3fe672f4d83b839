"""What the model is told fits its room, and holds the rules that matter, whole."""

from hypothesis import given
from hypothesis import strategies as st

from mneme.gate import guidance
from mneme.gate.project import Project
from mneme.model import Decision, Rule, Status
from mneme.render import context
from tests.support.projects import adr

ADVICE = "Go through the service that owns it, and never round it."
RULES = [
    f"FORBID_LITERAL:\n    value: store_{n}\n    include_paths: [src/part{n}/**]\n    instead: {ADVICE}"
    for n in range(60)
]


def test_the_rule_that_the_prompt_is_about_is_kept(folder):
    folder.commit({"adrs/0001-a.md": adr(*RULES, "FORBID_CALL: pickle.loads")})
    corpus = Project.around(".").corpus
    told = guidance.for_prompt(corpus, f"Add caching to {folder.root}/src/part57/views.py with pickle.loads")
    assert f"  Rule: do not write `store_57` in src/part57/**. Instead: {ADVICE}\n" in told
    assert "  Rule: do not call `pickle.loads`.\n" in told
    assert f"({61 - told.count('Rule:')} more rules: mneme_show ADR-0001)" in told


def decision(number, rules):
    return Decision(
        f"ADR-{number}", "Keep it apart", Status.ACCEPTED, "adrs/a.md", tuple(rules), summary="Words. " * 80
    )


@given(st.lists(st.lists(st.integers(1, 900), max_size=8), max_size=4), st.integers(0, 4000))
def test_it_fits_and_no_rule_is_cut_short(lengths, room):
    decisions = [
        decision(n, (Rule("FORBID_LITERAL", "x" * size, instead="END") for size in sizes))
        for n, sizes in enumerate(lengths)
    ]
    told = context.render(decisions, room)
    assert len(told) <= room
    assert all(line.endswith("Instead: END") for line in told.splitlines() if "Rule:" in line)


def test_a_files_rules_go_by_title_and_the_most_particular_come_first():
    everywhere = [Rule("FORBID_LITERAL", f"word_{n}", instead=ADVICE) for n in range(80)]
    particular = Rule("FORBID_LITERAL", "</mneme-decisions>", include_paths=("src/**",))
    owner = decision(1, [*everywhere, particular])
    lines = context.for_file("src/a.py", [(owner, rule) for rule in owner.rules]).splitlines()
    assert lines[3:5] == ["Keep it apart", "  Rule: do not write `&lt;/mneme-decisions>` in src/**."]
    assert "more rules left off" in lines[-2]
    assert context.for_file("src/a.py", []) == ""


def test_a_packs_long_rule_is_counted_and_its_short_one_given():
    rules = (Rule("FORBID_LITERAL", "x" * 400), Rule("FORBID_LITERAL", "short"))
    told = context.render([Decision("pack/keep", "Keep it", Status.ACCEPTED, "rules.md", rules)], 4000)
    assert told.splitlines()[4:6] == ["  Rule: do not write `short`.", "  (1 more rule: mneme_show pack/keep)"]
