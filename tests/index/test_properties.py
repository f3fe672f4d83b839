"""On any small project, one added import is reported exactly when the plain definition says that it should be."""

from hypothesis import given
from hypothesis import strategies as st

from mneme.rules import kind_named
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from mneme.rules.imports.graph import boundaries
from mneme.rules.imports.graph.change import GraphChange
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import EmptyTree

FILES = ["high/a.ts", "high/b.ts", "low/a.ts", "low/b.ts", "free/a.ts", "free/b.ts", "free/c.ts"]
IMPORT = st.tuples(st.sampled_from(FILES), st.sampled_from(FILES)).filter(lambda pair: pair[0] != pair[1])
IMPORTS = st.sets(IMPORT, max_size=14)


def tree_of(imports):
    texts = {path: "".join(f"import '../{end}'\n" for start, end in sorted(imports) if start == path) for path in FILES}
    return EmptyTree("/project").with_pending(texts)


def reported(kind, fields, imports, added):
    rule = build_rule(kind, Fields(fields))
    comparison = Comparison.between(tree_of(imports), tree_of(imports | {added}), FILES, Occasion.END)
    return [breach.path for breach in kind_named(kind).in_project(rule, comparison) if not breach.is_old]


def closure(imports, through):
    pairs = set(imports)
    for middle in through:
        pairs |= {(start, end) for start, left in pairs if left == middle for right, end in pairs if right == middle}
    return pairs


@given(IMPORTS, IMPORT)
def test_a_chain_is_reported_if_a_file_reaches_a_higher_one_that_it_did_not(imports, added):
    def forbidden(edges):
        pairs = closure(edges, [path for path in FILES if path.startswith("free")])
        return {(start, end) for start, end in pairs if start.startswith("low") and end.startswith("high")}

    is_new = forbidden(imports | {added}) - forbidden(imports) - {added}
    found = reported("REQUIRE_LAYERS", {"value": ["high", "low"], "indirect": "true"}, imports, added)
    assert found == ([added[0]] if is_new else [])


@given(IMPORTS, st.sets(IMPORT, min_size=2, max_size=4))
def test_of_several_added_imports_each_one_that_completes_a_new_chain_is_reported(imports, added):
    rule = build_rule("REQUIRE_LAYERS", Fields({"value": ["high", "low"], "indirect": "true"}))
    comparison = Comparison.between(tree_of(imports), tree_of(imports | added), FILES, Occasion.END)
    change = GraphChange(rule, rule.options, comparison)
    from_every_file = {step for path in FILES for step, _ in boundaries._new_chains(change, path)}
    breaches = kind_named(rule.kind).in_project(rule, comparison)
    assert {(breach.path, breach.hit.target) for breach in breaches} == {
        (step.importer, step.end) for step in from_every_file
    }


@given(IMPORTS, IMPORT, st.sampled_from(["**/*.ts", "*"]))
def test_a_circle_is_reported_if_a_new_link_has_a_way_back(imports, added, value):
    def link(edge):
        return tuple(path.partition("/")[0] if value == "*" else path for path in edge)

    links = set(map(link, imports))
    start, end = link(added)
    has_way_back = (end, start) in closure(links, {unit for each in links for unit in each})
    closes = start != end and (start, end) not in links and has_way_back
    assert reported("FORBID_CYCLES", {"value": value}, imports, added) == ([added[0]] if closes else [])
