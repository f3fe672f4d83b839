"""Edits that each host's tool makes in its own way: the file, the old text, the new text, and the file afterwards.

test_edits.py holds the predictions to these, and real/turns.py holds the real hosts to them. None is a refusal.
"""

BODY = "def f(a):\n    first = load(a)\n    second = parse(first)\n    return second\n"

EDITS = {
    "claude": [
        ("a = 1\r\nb = 2\r\n", "a = 1\nb = 2", "c = 3\nd = 4", "c = 3\r\nd = 4\r\n"),
        ("\ufeffa = 1\n", "a = 1", "b = $&", "\ufeffb = $&\n"),
        ("a = 1  # note\nb = 2\n", "  # note", "", "a = 1b = 2\n"),
        ("s = \u201chi\u201d\n", 's = "hi"', 's = "yo" + \'x\'', "s = \u201cyo\u201d + 'x'\n"),
        ("", "", "a = 1\n", "a = 1\n"),
        ("a = 1\n", "", "b = 2\n", None),
        ("a\na\n", "a", "b", None),
        ("\ta = 1\n", "    a = 1", "b", None),
    ],
    "codex": [
        ("a = 1\r\nb = 2\r\n", "b = 2", "c = 3", "a = 1\r\nc = 3\r\n"),
        ("a\na", "a", "b", "b\na\n"),
        ("    a = 1\n", "a = 1", "b = 2", "b = 2\n"),
        ("s = \u201chi\u201d \u2013 1\n", 's = "hi" - 1', "t = 1", "t = 1\n"),
        ("a = 1\n", "a", "b", None),
    ],
    "gemini": [
        ("a = 1\r\nb = 2\r\n", "a = 1\nb = 2", "c = 3\nd = 4", "c = 3\r\nd = 4\r\n"),
        ("a = 1\n", "a = 1\n", "b = 2", "b = 2\n"),
        (BODY, "first = load(a)\nsecond = parse(first)", "if a:\n  second = 1", "def f(a):\n    if a:\n      second = 1\n    return second\n"),
        (BODY, "first=load( a )", "first = 1", BODY.replace("load(a)", "1")),
        (BODY, "    second = prase(first)", "second = 2", BODY.replace("parse(first)", "2")),
    ],
    "copilot": [
        ("a = 1\r\nb = 2\r\n", "a = 1\nb = 2", "c = 3\nd = 4", "c = 3\r\nd = 4\r\n"),
        ("a = 1  # note\nb = 2\n", "  # note", "", "a = 1\nb = 2\n"),
        ("a\na\n", "a", "b", None),
        (BODY, "first = load(a)\nsecond = parse(first)", "if a:\n  second = 1", "def f(a):\n    if a:\n      second = 1\n    return second\n"),
        (BODY, "first = load(a)\nsecond = parse(first)", "", "def f(a):\n    return second\n"),
        (BODY, "FIRST=load( a )", "first = 1", BODY.replace("load(a)", "1")),
        (BODY, "    second = prase(first)", "second = 2", None),
    ],
    "opencode": [
        ("a = 1\r\nb = 2\r\n", "a = 1\nb = 2", "c = 3\nd = 4", "c = 3\r\nd = 4\r\n"),
        (BODY, "first = load(a)\nsecond = parse(first)", "second = 1", "def f(a):\nsecond = 1\n    return second\n"),
        (BODY, "def f(a):\n    first = lod(a)\n    second = parse(1)\n    return second", "pass", "pass\n"),
        (BODY, "=   load(a)", "= 1", BODY.replace("load(a)", "1")),
        ("a\na\n", "a", "b", None),
    ],
    "opencode2": [
        ("a = 1\r\nb = 2\r\n", "a = 1\nb = 2", "c = 3\nd = 4", "c = 3\r\nd = 4\r\n"),
        ("s = \u201chi\u201d \u2013 1\n", '"hi" - 1', "2", "s = 2\n"),
        ("a = 1  \nb = 2\t\nc\n", "a = 1\nb = 2", "d", "d\nc\n"),
        (BODY, "first = load(a)\nsecond = parse(first)", "second = 1", None),
        ("a\na\n", "a", "b", None),
    ],
}  # fmt: skip
