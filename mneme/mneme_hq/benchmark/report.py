"""A suite's results as JSON in mneme-hq's shape, as text and as Markdown."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from mneme.mneme_hq.benchmark.result import TOP, Result
from mneme.render.phrases import one_line

_FAILING = ("FAIL", "FALSE_POSITIVE", "MALFORMED")


def succeeded(results: Sequence[Result]) -> bool:
    verdicts = {result.verdict for result in results}
    return "PASS" in verdicts and verdicts.isdisjoint(_FAILING)


def _tally(verdicts: Sequence[str]) -> dict[str, Any]:
    counts = Counter(verdicts)
    passed, failed = counts["PASS"], sum(counts[verdict] for verdict in _FAILING)
    return {
        "total": len(verdicts),
        "passed": passed,
        "failed": failed,
        "weak": counts["WEAK"],
        "weak_retrieval": counts["WEAK_RETRIEVAL"],
        "pass_rate": round(passed / max(1, passed + failed), 4),
    }


def _summary(results: Sequence[Result]) -> dict[str, Any]:
    scored = [result.retrieval for result in results if result.retrieval.expected]
    categories = sorted({result.category for result in results})
    return {
        **_tally([result.verdict for result in results]),
        "by_category": {name: _tally([r.verdict for r in results if r.category == name]) for name in categories},
        "layer1": {
            "k": TOP,
            "mean_recall_at_k": round(fmean([entry.recall for entry in scored] or [0]), 4),
            "mean_precision_at_k": round(fmean([entry.precision for entry in scored] or [0]), 4),
            "irrelevant_injection_rate": round(fmean([entry.has_irrelevant for entry in scored] or [0]), 4),
            "scored_count": len(scored),
        },
        "layer2": _tally([result.enforcement for result in results]),
    }


def as_json(results: Sequence[Result]) -> dict[str, Any]:
    listed = [
        {
            "name": result.name,
            "category": result.category,
            "verdict": result.verdict,
            "explanation": result.explanation,
            "baseline_violation_count": len(result.baseline_triggers),
            "enhanced_violation_count": len(result.enhanced_triggers),
            "baseline_triggers": list(result.baseline_triggers),
            "enhanced_triggers": list(result.enhanced_triggers),
            "layer1": {
                "k": TOP,
                "retrieved_ids": list(result.retrieval.retrieved),
                "expected_ids": list(result.retrieval.expected),
                "acceptable_ids": list(result.retrieval.acceptable),
                "recall_at_k": result.retrieval.recall,
                "precision_at_k": result.retrieval.precision,
                "irrelevant_injection": result.retrieval.has_irrelevant,
            },
            "layer2": {"verdict": result.enforcement},
        }
        for result in results
    ]
    return {"summary": _summary(results), "results": listed}


def _recall(result: Result) -> str:
    return f"recall@{TOP} {result.retrieval.recall:.2f}" if result.retrieval.expected else ""


def _closing(results: Sequence[Result]) -> list[str]:
    summary = _summary(results)
    retrieval, enforcement = summary["layer1"], summary["layer2"]
    figures = (
        f"recall@{TOP} {retrieval['mean_recall_at_k']:.2f}, precision@{TOP} {retrieval['mean_precision_at_k']:.2f}"
    )
    return [
        f"Enforcement: {enforcement['passed']} passed, {enforcement['failed']} failed, {enforcement['weak']} weak",
        f"Retrieval: {figures} over {retrieval['scored_count']}"
        if retrieval["scored_count"]
        else "Retrieval: not scored",
        f"Result: {'PASS' if succeeded(results) else 'FAIL'}",
    ]


def as_text(results: Sequence[Result]) -> str:
    rows = [one_line(f"{r.verdict:<15} {r.name}: {r.explanation}  {_recall(r)}".rstrip(), 1000) for r in results]
    return "\n".join([*rows, "", *_closing(results)])


def as_markdown(results: Sequence[Result]) -> str:
    def cell(text: str) -> str:
        return re.sub(r"[\\|<>\[\]`*]", r"\\\g<0>", one_line(text))

    rows = [f"| {cell(r.name)} | {r.verdict} | {cell(r.explanation)} | {_recall(r)} |" for r in results]
    table = ["| Scenario | Verdict | Enforcement | Retrieval |", "|---|---|---|---|", *rows]
    return "\n".join(["# mneme benchmark", "", *table, "", *(f"- {line}" for line in _closing(results))])
