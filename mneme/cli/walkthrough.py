"""`mneme init` on a terminal: from packs and drafts to a gate that is proved to block. Each step is a command too."""

import argparse
from collections.abc import Callable, Sequence
from importlib import resources
from types import ModuleType

from mneme import hosts
from mneme.cli import accept, add, common, doctor, draft, install
from mneme.cli.wrapping import print_wrapped
from mneme.decisions.sharing import sources
from mneme.drafting import discovery, proposals
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.hosts.drafter import run as drafter
from mneme.hosts.drafter.launches import LAUNCHES
from mneme.model import Problem
from mneme.render.phrases import counted, one_line
from mneme.render.tally import tally

_QUIET_PACKS = ("safe-git", "secrets")  # The others can ask at one commit in ten, so Enter leaves them out.


def walk_through(project: Project) -> int:
    """A step that fails is reported, and the others go on. Returns the doctor's exit code, or 3 after a failure."""
    steps: dict[str, Callable[[Project], int]] = {
        "Packs": _packs,
        "Linters, generated files and plain sentences": _drafts,
        "Your agent's drafts": _agents_drafts,
        "Accepting": _accepting,
        "Installing": _installing,
        "The doctor": lambda _project: _run(doctor),
    }
    status = 0
    for number, (title, step) in enumerate(steps.items(), 1):
        print(f"\n== {number} of {len(steps)}: {title}", flush=True)
        try:
            status = max(status, step(project))
        except MnemeError as error:
            common.print_problems([Problem.of(error)])
            status = 3
        except EOFError:
            print("\nStopped. `mneme init` takes it up again.")
            return status
    print(f"\n{tally(project.corpus, project.disk())}.")
    print("`mneme try` shows what they would have stopped. Commit .mneme/ and the agents' settings, to share them.")
    return status


def _run(command: ModuleType) -> int:
    """A subcommand, as it runs with no arguments."""
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    return int(command.run(parser.parse_args([])))


def _agrees(question: str, by_default: bool = True) -> bool:
    if by_default:
        return _choice(f"{question} [Y/n]", ["yes", "no"]) == "yes"
    return _choice(f"{question} [y/N]", ["no", "yes"]) == "yes"


def _choice(question: str, choices: Sequence[str]) -> str:
    """Enter gives the first, and the start of a word will do."""
    while True:
        typed = input(f"{question} ").strip().lower()
        meant = [choice for choice in choices if choice.startswith(typed)]
        if len(meant) == 1 or not typed:
            return meant[0]


def _packs(project: Project) -> int:
    present = {decision.id.partition("/")[0] for decision in project.corpus.decisions}
    chosen = []
    for name in dict.fromkeys([*_QUIET_PACKS, *sources.pack_names()]):
        if name in present:
            print(f"{name} is here already.")
            continue
        print_wrapped([f"{name}: {_purpose(name)}"])
        is_quiet = name in _QUIET_PACKS
        if _agrees("Add it?" if is_quiet else "It may ask during everyday work. Add it?", by_default=is_quiet):
            chosen.append(name)
    add.add_sources(project.root, chosen)
    return 0


def _purpose(pack: str) -> str:
    """A pack opens with its title, and then a paragraph that says what it is for."""
    text = resources.files("mneme").joinpath(f"packs/{pack}.md").read_text(encoding="utf-8")
    return " ".join(text.split("\n\n")[1].split())


def _drafts(project: Project) -> int:
    found = draft.find(project, [], saves=True)
    if not found.drafts:
        print("Nothing new was found.")
    elif _agrees(f"Found {counted(len(found.drafts), 'rule')}. Save as proposals, to review in step 4?"):
        draft.print_proposals(proposals.save_drafts(project.corpus, found.drafts))
    if found.untranslated:
        print(f"{counted(len(found.untranslated), 'setting')} could not be followed. `mneme draft` names them.")
    return 0


def _agents_drafts(project: Project) -> int:
    documents, agents = discovery.documents(project.corpus, project.disk()), drafter.installed()
    if not documents:
        print("There is no AGENTS.md, guide for contributors or ADR to draft from.")
    elif not agents:
        print(f"No agent that can draft is on PATH: {', '.join(LAUNCHES)}.")
    else:
        more = f" and {counted(len(documents) - 1, 'more document')}" if documents[1:] else ""
        print_wrapped(
            [one_line(f"An agent can turn {documents[0]}{more} into rules. It runs on your account with it.")]
        )
        agent = _choice(f"Which agent? [{'/'.join([agents[0].upper(), *agents[1:]])}/none]", [*agents, "none"])
        if agent != "none":
            draft.with_agent(project, agent)
    return 0


def _accepting(project: Project) -> int:
    if project.corpus.proposals:
        return _run(accept)
    print("No proposal is waiting.")
    return 0


def _installing(project: Project) -> int:
    present = install.chosen_hosts([], by_default=lambda host: host.is_present())
    if not present:
        print(f"No agent was found. `mneme install HOST` sets one up: {', '.join(hosts.HOSTS)}.")
    chosen = []
    for host in present:
        if host.is_installed(project.root):
            print(f"{host.title} has the gate already.")
        elif _agrees(f"Wire the gate into {host.title}?"):
            chosen.append(host)
    return install.change_each(chosen, lambda host: host.install(project.root))
