"""An inline table of TOML 1.1, put on one line, means to a reader of TOML 1.0 what it meant before."""

import tomllib

import tomli
from hypothesis import given
from hypothesis import strategies as st

from mneme.ecosystems.inline_tables import on_one_line

GAPS = st.sampled_from(["", " ", "\n", "\n\n  ", " # a }, a ' or a \"\n", " # é {\n"])
PLAIN = st.sampled_from(["1", "true", "''", '""', "'#{,}\\'", '"\\"#}\\\\"', "'''\n{ # ''''", '"""\\"""\n,}"""""'])


@st.composite
def arrays(draw, values):
    items = [draw(GAPS) + value + draw(GAPS) + "," for value in draw(st.lists(values, max_size=3))]
    return "[" + "".join(items) + draw(GAPS) + "]"


@st.composite
def tables(draw, values):
    pairs = [f"{draw(GAPS)}key{n} = {value}{draw(GAPS)}" for n, value in enumerate(draw(st.lists(values, max_size=3)))]
    last_comma = "," if pairs and draw(st.booleans()) else ""
    return "{" + ",".join(pairs) + last_comma + draw(GAPS) + "}"


@given(st.recursive(PLAIN, lambda inner: arrays(inner) | tables(inner), max_leaves=6))
def test_the_values_and_their_offsets_are_kept(value):
    text = f"a = {value}\nb = 2 # {{\n"
    flattened = on_one_line(text.encode())
    assert tomllib.loads(flattened.decode()) == tomli.loads(text)
    assert len(flattened) == len(text.encode())
