import pytest
from hypothesis import given
from hypothesis import strategies as st

from mneme.workspace.merging import carry_over

TEXTS = st.none() | st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n"])).map("".join)


@pytest.mark.parametrize(
    ("old", "new", "onto", "expected"),
    [
        ("a\nb\n", "a\nb\nc\n", "b\n", "b\nc\n"),
        ("a\nb\n", "a\n", "x\na\nb\n", "x\na\n"),
        ("a\n", "a\nb\n", "a\nb\nc\n", "a\nb\nc\n"),
        ("a\n", "a\nb\n", None, "b\n"),
        ("a\n", None, "a\nb\n", "b\n"),
        ("a\r\nb\r\n", "a\r\nb\r\nc\r\n", "a\n", "a\r\nc\r\n"),
        ("a", "a\nb", "x\na", "x\na\nb"),
    ],
)
def test_a_change_is_made_to_another_version(old, new, onto, expected):
    assert carry_over(old, new, onto) == expected


@given(TEXTS, TEXTS, TEXTS)
def test_a_line_that_either_side_added_is_kept(old, new, onto):
    merged = carry_over(old, (new or "") + "theirs\n", "ours\n" + (onto or ""))
    assert (merged.count("theirs\n"), merged.count("ours\n")) == (1, 1)
