"""Rules as mappings, and the decision that holds them."""

import json

from tests.support.projects import adr


def decision(rules):
    bullets = []
    for rule in rules if isinstance(rules, list) else [rules]:
        ((kind, fields),) = rule.items()
        bullets.append(f"{kind}:" + "".join(f"\n    {name}: {json.dumps(value)}" for name, value in fields.items()))
    return {"adrs/0001-a.md": adr(*bullets)}


def layers(value, **fields):
    return {"REQUIRE_LAYERS": {"value": value, **fields}}
