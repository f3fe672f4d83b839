"""Three shapes of sentence about how to work: run this first, ask before that, and always pass this flag."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme.drafting.prose import habit_grammar, places
from mneme.drafting.prose.bans import is_free_of_conditions, names_in, sentences_of
from mneme.drafting.prose.passages import Passage
from mneme.drafting.prose.rules import Written, is_a_command_line

_OCCASIONS = {"commit": "git commit", "push": "git push", "pr": "gh pr create", "pull request": "gh pr create"}
_DEEDS = {
    "force": ["git push --force", "git push --force-with-lease"],
    "amend": ["git commit --amend"],
    "rebase": ["git rebase"],
    "commit": ["git commit"],
    "push": ["git push"],
    "pr": ["gh pr create"],
    "pull request": ["gh pr create"],
}


class Habit(NamedTuple):
    title: str
    names: list[str]  # Words by which its sentence is found again in the document.
    rules: list[Written]


def habits_in(passage: Passage) -> Iterator[Habit]:
    sentences = sentences_of(passage)
    for number, sentence in enumerate(sentences):
        habit = _run_first(passage, sentence) or _ask_first(passage, sentence) or _always_pass(passage, sentence)
        label = "" if habit_grammar.LIST_TO_RUN_FIRST.fullmatch(passage.lead_in) else passage.lead_in
        if habit and is_free_of_conditions(passage._replace(lead_in=label), sentences, number):
            yield habit


def _clause(sentence: str) -> str:
    """The sentence without a label before it, such as "Important:", and without its reason."""
    return habit_grammar.PLAIN_REASON.sub("", habit_grammar.STRESS.sub("", sentence))


def _run_first(passage: Passage, sentence: str) -> Habit | None:
    clause = _clause(sentence)
    if passage.is_an_item and (label := habit_grammar.LIST_TO_RUN_FIRST.fullmatch(passage.lead_in or passage.heading)):
        item = habit_grammar.ITEM_TO_RUN.fullmatch(sentence)
        # A bare list under such a heading may be a menu, unless its label says to run them.
        is_told = item and (item["run"] or re.search(r"(?i)\brun\b", label.string))
        clause = f"run {item['terms']} {label['before']}" if item and is_told else clause
    match = next(filter(None, (shape.fullmatch(clause) for shape in habit_grammar.RUN_FIRST)), None)
    if match is None:
        return None
    names = names_in(passage, match["terms"])
    commands = [command.strip() for name in names for command in name.split("&&")]
    if not all(map(is_a_command_line, commands)) or any(command.startswith(("git ", "cd ")) for command in commands):
        return None
    # Of "committing or pushing", the commit comes first, and a push of it then owes nothing more.
    occasion = next(command for word, command in _OCCASIONS.items() if re.search(rf"(?i)\b{word}", match["before"]))
    scope = list(passage.scope) or places.own_folder(passage)
    rules = [("REQUIRE_COMMAND", {"value": each, "before": occasion, "include_paths": scope}) for each in commands]
    return Habit(f"Run {_listed(commands)} before `{occasion}`", names, rules)


def _ask_first(passage: Passage, sentence: str) -> Habit | None:
    """A ban on a named thing may end so too, and is read with the other bans."""
    match = habit_grammar.NOT_UNLESS_ASKED.fullmatch(_clause(sentence))
    if match is None:
        return None
    deeds = re.split(r"(?i),? (?:or|and) |, |/", match["deeds"])
    words = [next(word for word in _DEEDS if re.search(rf"(?i)\b{word}", deed)) for deed in deeds]
    commands = list(dict.fromkeys(command for word in words for command in _DEEDS[word]))
    scope = places.own_folder(passage)
    rules = [("FORBID_COMMAND", {"value": each, "severity": "ask", "include_paths": scope}) for each in commands]
    return Habit(f"Ask before {_listed(commands)}", [match["asked"]], rules)


def _always_pass(passage: Passage, sentence: str) -> Habit | None:
    match = next(filter(None, (shape.fullmatch(_clause(sentence)) for shape in habit_grammar.ALWAYS_PASS)), None)
    if match is None:
        return None
    flag = passage.terms[match["flag"]]
    commands = names_in(passage, match["terms"]) if "terms" in match.groupdict() else _shown_with(passage, flag)
    if not commands or not re.fullmatch(r"--?[\w-]+(=\w+)?", flag) or not all(map(is_a_command_line, commands)):
        return None
    if "force" in flag:  # It says how to force, and not that every run must.
        return None
    shared = {"unless": [flag, "--help", "--version"], "instead": f"Add `{flag}`."}
    scope = places.own_folder(passage)
    rules = [("FORBID_COMMAND", {"value": each, **shared, "include_paths": scope}) for each in commands]
    return Habit(f"Always pass `{flag}` to {_listed(commands)}", [flag], rules)


def _shown_with(passage: Passage, flag: str) -> list[str]:
    """The command that the passage shows with the flag, as `uv run` in `uv run --frozen <tool>`, if there is one."""
    shown = {term.partition(f" {flag}")[0] for term in passage.terms.values() if flag in term.split()[1:]}
    return list(shown) if len(shown) == 1 else []


def _listed(commands: list[str]) -> str:
    return ", ".join(f"`{command}`" for command in commands)
