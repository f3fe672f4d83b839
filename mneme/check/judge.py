"""The one function that judges a change, for the agent's gate, its tools, the library, the commit hook and CI."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mneme.check.checker import check_commands
from mneme.check.guarding import weakening
from mneme.check.guarding.target import with_rules_of
from mneme.check.moved.checking import check_project
from mneme.check.moved.moves import Moves
from mneme.decisions.corpus import Corpus, load_corpus
from mneme.decisions.policy_files import PolicyFiles
from mneme.decisions.reach import LIBRARY, Reach
from mneme.model import COMMAND_PATH, Command, FileChange, Finding, Report
from mneme.rules import kind_named
from mneme.rules.kind import PathKind
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree


def judge(
    policy: Corpus,
    comparison: Comparison,
    commands: Sequence[Command] = (),
    policy_tree: Tree | None = None,
    target: Tree | None = None,
) -> Report:
    """Report what a comparison introduces, and what is wrong with the commands that would make it.

    Files in an inner project answer to that project's decisions, which are read from `policy_tree`.
    For a branch, the inner projects of its `target` and their rules count too.
    """
    if policy_tree is None:
        policy_tree = comparison.before if comparison.occasion is Occasion.CALL else comparison.after
    is_audit = comparison.occasion is Occasion.AUDIT
    placements = () if is_audit else tuple(weakening.by_placement(policy, comparison.changes))
    # A folder does not get out from under the rules by the very change that makes it a project.
    founded = {change.path.partition("/.mneme/")[0] for change in placements if change.kind == "root"}
    owner = inner_project_finder(policy_tree, founded, target)

    by_project: dict[str | None, list[FileChange]] = {}
    for change in comparison.changes:
        by_project.setdefault(owner(change.path), []).append(change)
    own_changes = by_project.pop(None, [])
    reports = [
        check_project(policy, replace(comparison, changes=own_changes) if by_project else comparison),
        check_commands(policy, commands, comparison.before),
        Report(policy_changes=placements),
    ]
    for folder in filter(None, by_project):
        inner_policy = policy_tree.derive(_policy_in, folder, policy.reach)
        inner = replace(comparison, changes=by_project[folder]).below(folder)
        if target is not None:
            inner_policy = with_rules_of(inner_policy, target.below(folder), Moves.of(inner))
        report = check_project(inner_policy, inner)
        reports.append(replace(report, errors=inner_policy.errors).under(folder))

    report = Report.joined(reports)
    if not is_audit:
        report = _without_ignored_files(report, comparison.after)
    return _each_once(report)


def inner_project_finder(
    tree: Tree, excepted: set[str] | None = None, target: Tree | None = None
) -> Callable[[str], str | None]:
    """A function that gives the folder of the inner project that owns a file, if there is one."""

    owners: dict[str, str | None] = {"": None}
    trees = [tree] if target is None else [tree, target]

    def owner(path: str) -> str | None:
        folder = path.rpartition("/")[0]
        if folder not in owners:
            is_its_own = folder not in (excepted or ()) and any(each.derive(_is_project, folder) for each in trees)
            owners[folder] = folder if is_its_own else owner(folder)
        return owners[folder]

    return owner


def _is_project(tree: Tree, folder: str) -> bool:
    """A bare `mkdir .mneme`, or `git init` among tracked files, never reaches CI, so it excuses nothing here."""
    if tree.has(f"{folder}/.mneme") and tree.children(f"{folder}/.mneme"):
        return True
    if not tree.has(f"{folder}/.git"):
        return False
    has_tracked_files = any(path.startswith(folder + "/") for path in tree.paths())
    return not has_tracked_files or tree.derive(_policy_in, folder, LIBRARY).governs


def _policy_in(tree: Tree, folder: str, reach: Reach) -> Corpus:
    return load_corpus(PolicyFiles(tree.below(folder), reach))


def _without_ignored_files(report: Report, tree: Tree) -> Report:
    """What git ignores never reaches CI, so it is left alone everywhere."""
    waiver_paths = {change.path for change in report.policy_changes if change.kind == "waiver"}
    paths = waiver_paths | {finding.path for finding in report.findings if _can_be_ignored(finding)}
    paths |= {gap.path for gap in report.unevaluated if gap.path and (gap.fault or gap.lacks_reader)}
    ignored = tree.ignored(paths) if paths else set()
    if not ignored:
        return report
    ignored_waivers = ignored & waiver_paths
    return replace(
        report,
        findings=tuple(found for found in report.findings if found.path not in ignored or not _can_be_ignored(found)),
        checked=tuple(path for path in report.checked if path not in ignored),
        unevaluated=tuple(gap for gap in report.unevaluated if gap.path not in ignored),
        policy_changes=tuple(change for change in report.policy_changes if change.path not in ignored_waivers),
    )


def _can_be_ignored(finding: Finding) -> bool:
    kind = kind_named(finding.rule.kind)
    return finding.path != COMMAND_PATH and not (isinstance(kind, PathKind) and kind.covers_ignored_files)


def _each_once(report: Report) -> Report:
    """The branches of a condition may give one finding twice."""
    findings = tuple(dict.fromkeys(report.findings))
    return replace(report, findings=findings, policy_changes=tuple(dict.fromkeys(report.policy_changes)))
