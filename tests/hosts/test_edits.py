import pytest

from mneme import hosts
from mneme.hosts.hooks.firing import Firing
from tests.hosts.edits import EDITS
from tests.hosts.sessions import SESSIONS


def edit_call(name, path, old, new):
    hunk = "".join(f"-{line}\n" for line in old.splitlines()) + "".join(f"+{line}\n" for line in new.splitlines())
    return {
        "claude": ("Edit", {"file_path": path, "old_string": old, "new_string": new}),
        "codex": ("apply_patch", {"command": f"*** Begin Patch\n*** Update File: {path}\n@@\n{hunk}*** End Patch\n"}),
        "gemini": ("replace", {"file_path": path, "old_string": old, "new_string": new}),
        "copilot": ("edit", {"path": path, "old_str": old, "new_str": new}),
        "opencode": ("edit", {"filePath": path, "oldString": old, "newString": new}),
        "opencode2": ("edit", {"path": path, "oldString": old, "newString": new}),
    }[name]


@pytest.mark.parametrize(("name", "text", "old", "new", "after"), [(n, *edit) for n in EDITS for edit in EDITS[n]])
def test_an_edit_is_predicted_as_the_host_makes_it(folder, name, text, old, new, after):
    folder.write({"a.txt": text})
    session = SESSIONS[name.removesuffix("2")](folder.root)
    event = session.events[1]
    payload = session.payload(event, session.call(*edit_call(name, str(folder.root / "a.txt"), old, new)))
    (starting,) = hosts.load(session.name).events(Firing(session.name, event, payload, {}, str(folder.root)))
    assert [change.after for change in starting.prediction.changes] == ([] if after is None else [after])
