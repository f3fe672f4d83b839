"""Both gates on the same scenarios, each of which is first confirmed with no gate."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.stage import Stage

GATES = ("mneme", "mneme-hq")
_COLOURS = {"blocked": "#1a7f37", "caught": "#d4a72c", "missed": "#cf222e"}


def measure(stage: Stage) -> Iterator[str]:
    surfaces = yaml.safe_load(Path(__file__).with_name("scenarios.yaml").read_text())
    scenarios = [
        (surface, kind == "violating", entry if isinstance(entry, list) else [entry])
        for surface, kinds in surfaces.items()
        for kind, entries in kinds.items()
        for entry in entries
    ]
    job = [calls for _, _, calls in scenarios]
    for (_, violating, calls), truth in zip(
        scenarios, stage.dispatch(None, stage.shop("truth", None), job), strict=True
    ):
        if truth["introduced"] != violating:
            sys.exit(f"with no gate, this scenario does not do what it claims: {calls}")
    tallies: dict[tuple[str, str], Counter[str]] = {(s, gate): Counter() for s in (*surfaces, "all") for gate in GATES}
    for gate in GATES:
        for (surface, violating, _), seen in zip(
            scenarios, stage.dispatch(gate, stage.shop(gate, gate), job), strict=True
        ):
            outcome = "blocked" if seen["blocked"] else "caught" if seen["told"] else "missed"
            for name in (surface, "all"):
                tallies[name, gate][outcome if violating else "allowed" if outcome == "missed" else "false"] += 1
    yield "| Surface | Violating | Harmless | " + " | ".join(GATES) + " |\n|---|---|---|---|---|"
    for surface in (*surfaces, "all"):
        ours = tallies[surface, "mneme"]
        cells = (" / ".join(str(tallies[surface, gate][key]) for key in (*_COLOURS, "false")) for gate in GATES)
        violations = sum(ours[key] for key in _COLOURS)
        yield f"| {surface} | {violations} | {ours['allowed'] + ours['false']} | {' | '.join(cells)} |"
    yield "\nEach gate's cell is blocked / caught / missed / falsely blocked."
    (stage.cache / "governance.svg").write_text(_chart(tallies))
    yield f"The chart is {stage.cache / 'governance.svg'}."


def _chart(tallies: dict[tuple[str, str], Counter[str]]) -> str:
    shapes = [
        f'<text x="{190 + 90 * n}" y="20" fill="{colour}">&#9632; {name}</text>'
        for n, (name, colour) in enumerate(_COLOURS.items())
    ]
    for row, ((surface, gate), tally) in enumerate(tallies.items()):
        x, y = 190.0, 32 + row * 16 + row // 2 * 8
        if gate == GATES[0]:
            shapes.append(f'<text x="8" y="{y + 19}">{surface}</text>')
        shapes.append(f'<text x="184" y="{y + 11}" text-anchor="end" fill="#57606a">{gate}</text>')
        for name, colour in _COLOURS.items():
            width = 420 * tally[name] / sum(tally[key] for key in _COLOURS)
            if width:
                shapes.append(f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="14" fill="{colour}"/>')
            x += width
    size = f'width="620" height="{36 + len(tallies) * 20}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
