"""Each expected result is what Codex's own `apply_patch` made of that patch."""

import pytest

from mneme.hosts.hooks.calls import Tools

TEXT = "def f():\n    a = 1\n    return a\n"
UPDATE = "*** Update File: f.py\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"{UPDATE}@@\n a = 1\n+    b = 2\n", {"f.py": "def f():\n    a = 1\n    b = 2\n    return a\n"}),
        (f"  {UPDATE}@@\n-def f():\n+def g():\n", {"f.py": TEXT.replace("f()", "g()")}),
        (f"{UPDATE}@@\n+z\n@@\n-    return a\n*** End of File \n", {"f.py": "def f():\n    a = 1\nz\n"}),
        (f"{UPDATE}@@\n     return a\n \n+z\n", {"f.py": f"{TEXT}z\n"}),
        (f"{UPDATE}@@\n     return a\n+z\n\n*** Add File: n.py\n+n\n", {"f.py": f"{TEXT}z\n", "n.py": "n\n"}),
        ("*** Environment ID: local\n*** Add File: n.py\n+n\n  *** Add File: m.py\n+m\n", {"n.py": "n\n", "m.py": "m\n"}),
        ("*** Delete File: link.py\n", {"link.py": None}),
        ("*** Update File: link.py\n*** Move to: n.py\n@@\n+z\n", {"link.py": None, "n.py": f"{TEXT}z\n"}),
        ("*** Add File: src\n+n\n", {}),
        ("*** Delete File: src\n", {}),
    ],
)  # fmt: skip
def test_a_patch_is_predicted_as_it_is_applied(folder, body, expected):
    folder.write({"f.py": TEXT, "src/a.py": ""}).sh("ln -s f.py link.py")
    call = Tools(str(folder.root), "/").patch(f"*** Begin Patch\n{body}*** End Patch\n")
    assert {change.path.rpartition("/")[2]: change.after for change in call.prediction.changes} == expected
