import pytest

from mneme.errors import MnemeError
from mneme.workspace import globs


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("src/**/*.{js,ts}", "src/a/b.ts", True),
        ("src/**/*.{js,ts}", "src/a/b.tsx", False),
        ("{app,lib/core}/**", "lib/core/a.py", True),
        ("{app,lib/core}/**", "lib/a.py", False),
        ("*.{ts{,x},js}", "a.tsx", True),
        ("*.{ts{,x},js}", "a.jsx", False),
        ("*.{js, ts}", "a.ts", True),
        ("{{cookiecutter.name}}/**", "{{cookiecutter.name}}/a.py", True),
        ("{a}/**", "a/b", False),
    ],
)
def test_braces_give_a_choice(glob, path, expected):
    globs.validate(glob)
    assert globs.matches(glob, path) is expected


def test_placeholders_survive_inside_a_choice():
    assert globs.alternatives("{dir}/{test_{stem},{stem}_test}.py") == ("{dir}/test_{stem}.py", "{dir}/{stem}_test.py")


@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [
        ("{a,b}/**", "a/**", True),
        ("a/**", "{a,b}/**", False),
        ("{a,b,c}/**", "{b,a}/*.py", True),
        ("**/*.{js,ts}", "src/**/*.ts", True),
        ("{*,*/*}", "**", False),
    ],
)
def test_containment(outer, inner, expected):
    assert globs.contains(outer, inner) is expected


@pytest.mark.parametrize(
    ("glob", "remedy"),
    [("src/*.{js", "Close each brace"), ("{src,/lib}/**", "such as lib/"), ("{a,b}" * 30, "more than 1,000")],
)
def test_a_bad_choice_is_refused_with_a_remedy(glob, remedy):
    with pytest.raises(MnemeError, match=remedy):
        globs.validate(glob)


@pytest.mark.parametrize(
    "path",
    ["app/[locale]/a.tsx", "api/[...nextauth].ts", "[[lang]]/+page.svelte", "[user-id]/[a]-[b=int].vue", "a.[id].tsx"],
)
def test_square_brackets_are_plain_text(path):
    globs.validate(path)
    assert globs.matches(path, path)
    assert not globs.matches(path, path.replace("[", "").replace("]", ""))


@pytest.mark.parametrize("glob", ["src/*.[jt]s", "db/[0-9]*.sql", "[Tt]ests/**", "[!_]*.py", "app/[[]id]/**"])
def test_a_class_of_characters_is_refused(glob):
    with pytest.raises(MnemeError, match="plain text"):
        globs.validate(glob)
