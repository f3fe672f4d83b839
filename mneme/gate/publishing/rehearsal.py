"""What the git commands of one line would commit or push. Nothing is run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mneme.commands.git.checkout import HEADS, REMOTES, TAGS, Checkout
from mneme.commands.git.pushes import push_of
from mneme.gate.calls import Effects
from mneme.gate.publishing.pathspecs import matching
from mneme.gate.publishing.remotes import may_fetch_unpublished, upstream_of
from mneme.gate.publishing.worktree import Worktree
from mneme.model import UNKNOWN, Command, Part, PartialText, final_contents
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.commits import Commit, Contents, History, PlannedCommit
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.merging import carry_over
from mneme.workspace.tree import Tree

_CONTINUED = ("merge", "rebase", "cherry-pick", "revert", "am")
_ANCESTOR = re.compile(r"(?P<child>.+?)(?:\^|~(?P<steps>\d{0,3}))")
_IGNORED_OPTIONS = ("--dry-run", "--help", "-h", "--abort", "--quit", "--skip")


class Committing(NamedTuple):
    command: Command
    commit: PlannedCommit
    amended: Commit | None
    continues: bool  # A merge or a rebase goes on, so the work is not at its end.


class Pushing(NamedTuple):
    command: Command
    tip: Commit
    remote: str
    destination: str
    is_known: bool  # False if it takes along a commit whose content is known only once the line has run.


def publishes(command: Command) -> bool:
    git = _git_in(command)
    return git is not None and (git.verb in ("commit", "push") or (git.verb in _CONTINUED and git.has("--continue")))


def _git_in(command: Command) -> GitCommand | None:
    git = None if command.is_remote else GitCommand.parse(command.words)
    is_dry_push = git and git.verb in ("push", "add") and git.has("-n")
    return None if git is None or is_dry_push or git.has(*_IGNORED_OPTIONS) else git


class Rehearsal:
    """HEAD, the branches, the index and the working tree, after each command of a line."""

    def __init__(self, disk: Tree, history: History, effects: Effects, checkers: frozenset[int]) -> None:
        """`checkers` are the positions of the commands that the rules require, which are taken to write nothing."""
        self._disk, self._history, self._effects, self._checkers = disk, history, effects, checkers
        self._checkout = Checkout.of(history.repository)
        self._first_branch = self._checkout.branch
        self._moved_refs: dict[str, Commit] = {}
        self._unwritten = final_contents(effects.changes)
        self._stashes: list[Contents] = []  # Those that the line itself makes.
        self._merging: list[Commit] = []  # The other parents of the next commit.
        self._has_fetched = False
        # What is known only once the line has run: the working tree, the index, and some commits.
        self._has_unknown_files = self._has_unknown_index = False
        self._unknown_commits: list[Commit] = []
        self._has_unknown_head = False

        only_pushes = all(git.verb == "push" for git in filter(None, map(_git_in, effects.commands)))
        head_id, uncommitted = (
            (history.repository.commit_id("HEAD"), []) if only_pushes else history.repository.status()
        )
        head = history.commit(head_id)
        index = head.tree if only_pushes else GitTree.of_index(disk.root, history.repository)
        assert isinstance(index, GitTree)
        self._files = Worktree(disk, head, index, uncommitted)

    def publications(self) -> Iterator[Committing | Pushing]:
        for command in self._effects.commands:
            git = _git_in(command)
            if git is None:
                self._has_unknown_files |= command.writes_unknown and not self._is_a_checker(command)
                continue
            self._write_what_came_before(command)
            if git.verb == "push":
                yield from self._push(command, git)
            elif publishes(command):
                amended = self._files.head if git.has("--amend") else None
                yield Committing(command, self._commit(command, git), amended, continues=git.verb != "commit")
            else:
                self._follow(command, git)

    def _is_a_checker(self, command: Command) -> bool:
        required = [other.words for other in self._effects.commands if other.position in self._checkers]
        return any(words in required for words in (command.words, *command.started_by))

    def _write_what_came_before(self, command: Command) -> None:
        before = command.written_before
        due = [path for path in self._unwritten if path in before or path.rpartition("/")[0] in before]
        self._files.write({path: self._unwritten.pop(path) for path in due})
        # Only a file's last version is predicted, and only if no later step may have changed it.
        unsure = before & {*command.written_after, *(gap.path for gap in self._effects.gaps if gap.path)}
        self._has_unknown_files |= bool(unsure - self._disk.ignored(unsure))

    def _follow(self, command: Command, git: GitCommand) -> None:
        files = self._files
        match git.verb:
            case "add" | "stage":
                self._add(command, git)
            case "rm":
                files.staged |= dict.fromkeys(self._matching(command, git.arguments))
            case "mv":
                self._move(command, git)
            case "apply" if git.has("--index", "--cached"):
                written = final_contents(self._effects.changes)
                files.staged |= written
                self._has_unknown_index |= not written
            case "clean" if git.has("-f", "--force"):
                paths = self._matching(command, git.arguments or ["."])
                files.write(dict.fromkeys(paths - files.tracked(paths)))
            case "reset":
                self._reset(command, git)
            case "restore":
                source = self._named(git.value("-s", "--source") or "")
                is_staged = git.has("-S", "--staged")
                self._restore(command, git.arguments, source, is_staged, git.has("-W", "--worktree") or not is_staged)
            case "checkout" | "switch":
                self._checkout_or_switch(command, git)
            case "stash":
                self._stash(command, git)
            case "branch" | "tag" | "update-ref":
                self._name_a_commit(git)
            case "fetch":
                self._has_fetched = True
            case "merge" | "rebase" | "pull":
                self._merge(git)
            case "cherry-pick" | "revert":
                self._pick(git)
            case _:
                self._has_unknown_files |= command.writes_unknown
                self._has_unknown_head |= git.verb in ("am", "filter-branch", "filter-repo", "subtree")

    # Naming commits and files

    def _named(self, revision: str) -> Commit | None:
        if not revision or UNKNOWN in revision:
            return None
        if revision in ("HEAD", "@"):
            return self._files.head
        if revision in ("-", "@{-1}"):
            previous = self._checkout.previous
            return self._history.named("@{-1}") if previous is None else self._named(previous)
        if revision in ("@{u}", "@{upstream}") and self._checkout.branch != self._first_branch:
            return self._named(upstream_of(self._checkout))
        for ref in (revision, TAGS + revision, HEADS + revision):
            if ref in self._moved_refs:
                return self._moved_refs[ref]
        ancestor = _ANCESTOR.fullmatch(revision)
        if ancestor and (commit := self._named(ancestor["child"])):
            for _ in range(int(ancestor["steps"] or 1)):
                commit = commit.first_parent
            return commit
        return self._history.named(revision)

    def _matching(self, command: Command, pathspecs: Sequence[str]) -> set[str]:
        return matching(self._files.changed, pathspecs, self._disk.root, command.cwd)

    def _note_head(self) -> None:
        if self._checkout.branch:
            self._moved_refs[HEADS + self._checkout.branch] = self._files.head

    def _name_a_commit(self, git: GitCommand) -> None:
        if git.verb == "branch" and git.has("-m", "-M", "--move") and len(git.operands) == 1:
            self._checkout = self._checkout.on(git.operands[0])
            self._note_head()
        elif git.operands and not git.has("-d", "-D", "--delete", "-l", "--list", "-u", "--set-upstream-to"):
            name, start = (*git.operands, "HEAD")[:2]
            if git.has("-m", "-M", "-c", "-C") and git.verb == "branch":
                name, start = start, name
            ref = {"branch": HEADS, "tag": TAGS}.get(git.verb, "") + name
            if commit := self._named(start):
                self._moved_refs[ref] = commit
                self._checkout = self._checkout.with_ref(ref)

    # The index and the working tree

    def _add(self, command: Command, git: GitCommand) -> None:
        files = self._files
        paths = self._matching(command, git.arguments) if git.arguments or not git.options else set(files.changed)
        if git.has("-u", "--update"):
            paths = files.tracked(paths)
        if not git.has("-f", "--force"):
            paths -= self._disk.ignored(paths & command.written_before)
        if git.has("-N", "--intent-to-add"):
            files.intended |= paths
        else:
            self._stage(paths)

    def _stage(self, paths: set[str]) -> None:
        self._files.stage(paths)
        self._has_unknown_index |= self._has_unknown_files

    def _move(self, command: Command, git: GitCommand) -> None:
        """`git mv` stages a file under its new name as the index has it, and not as the disk does."""
        moves = {change.moved_from: change.path for change in self._effects.changes if change.moved_from}
        for old in matching(set(moves), git.arguments, self._disk.root, command.cwd):
            self._files.staged |= {moves[old]: self._files.in_index(old), old: None}

    def _reset(self, command: Command, git: GitCommand) -> None:
        files = self._files
        target = self._named(git.operands[0]) if git.operands else None
        if pathspecs := git.arguments[1:] if target else git.arguments:
            self._restore(command, pathspecs, target, to_index=True, to_files=False)
            return
        if git.has("--hard", "--merge", "--keep"):
            files.discard(() if git.has("--keep") else files.changed)
            files.check_out(target or files.head)
        else:
            files.move_head(target or files.head)
        if not git.has("--soft"):
            files.unstage(files.staged)
        self._note_head()

    def _restore(
        self, command: Command, pathspecs: Sequence[str], source: Commit | None, to_index: bool, to_files: bool
    ) -> None:
        """With no source, the index is restored from HEAD, and the working files from the index."""
        files = self._files
        differing = source.paths_differing_from(files.head) if source else set()
        paths = files.tracked(files.changed) | differing
        paths = matching(paths, pathspecs, self._disk.root, command.cwd)
        if source is None and not to_index:
            files.put_back(paths)
            return
        contents = {**dict.fromkeys(paths), **(source or files.head).tree.read_many(paths)}
        files.write(contents if to_files else {path: files.read(path) for path in paths})
        if to_index:
            files.staged |= contents

    def _stash(self, command: Command, git: GitCommand) -> None:
        files = self._files
        action = git.operands[0] if git.operands else "push"
        if action in ("push", "save"):
            pathspecs = git.arguments[1:] if action == "push" and git.operands else git.paths
            paths = self._matching(command, pathspecs) if pathspecs else set(files.changed)
            tracked = files.tracked(paths)
            untracked = paths - tracked if git.has("-u", "--include-untracked", "-a", "--all") else set()
            self._stashes.append({path: files.read(path) for path in tracked | untracked})
            files.write(dict.fromkeys(untracked))
            files.put_back(tracked) if git.has("-k", "--keep-index") else files.discard(tracked)
        elif action in ("pop", "apply") and self._stashes:
            files.write(self._stashes.pop())
        elif action in ("pop", "apply"):
            name = (*git.operands, "0")[1]
            self._unstash(self._history.named(f"stash@{{{name}}}" if name.isdigit() else name))

    def _unstash(self, stash: Commit | None) -> None:
        if stash is None:
            return
        files, base = self._files, stash.first_parent
        for path in stash.changed_paths:
            files.write({path: carry_over(base.tree.read(path), stash.tree.read(path), files.read(path))})
            if not base.tree.is_file(path):
                files.stage([path])
        for untracked in stash.parents[2:]:
            files.write({**untracked.tree.read_many(untracked.tree.paths())})

    # Moving HEAD

    def _checkout_or_switch(self, command: Command, git: GitCommand) -> None:
        new_branch = git.value("-b", "-B", "-c", "-C", "--create", "--force-create")
        name = git.operands[0] if git.operands else "HEAD"
        tracked = self._history.named(f"{REMOTES}origin/{name}") if git.operands and UNKNOWN not in name else None
        target = self._named(name) or tracked
        if git.verb == "checkout" and new_branch is None and (git.paths or git.operands[1:] or target is None):
            source = target if git.operands else None
            pathspecs = git.arguments[1:] if source else git.arguments
            self._restore(command, pathspecs, source, to_index=source is not None, to_files=True)
            self._has_unknown_head |= UNKNOWN in name and not git.paths
            return
        is_taken = HEADS + str(new_branch) in self._checkout.refs and not git.has("-B", "-C", "--force-create")
        if target is None or is_taken:
            self._has_unknown_head |= target is None and (UNKNOWN in name or self._has_fetched)
            return
        if git.has("-f", "--force", "--discard-changes"):
            self._files.discard(self._files.changed)
        self._note_head()
        self._files.check_out(target)
        self._checkout = self._checkout.on(new_branch or self._branch_called(name, git, is_tracked=target is tracked))
        self._note_head()

    def _branch_called(self, name: str, git: GitCommand, is_tracked: bool) -> str:
        """The branch that a switch ends on, or "" for a detached HEAD."""
        if git.has("--detach", "-d"):
            return ""
        if name in ("HEAD", "@"):
            return self._checkout.branch
        if name in ("-", "@{-1}"):
            query = ("rev-parse", "--symbolic-full-name", "@{-1}")
            earlier = "".join(self._history.repository.lines(*query, accept=(0, 128))).removeprefix(HEADS)
            return earlier if self._checkout.previous is None else self._checkout.previous
        if git.has("-t", "--track"):
            return name.partition("/")[2]
        return name if is_tracked or HEADS + name in self._checkout.refs else ""

    def _merge(self, git: GitCommand) -> None:
        """A rebase ends with the files that a merge would, and keeps what each of its commits changes."""
        if git.verb == "rebase" and git.operands[1:]:
            self._checkout_or_switch(
                Command(("git",), None), git._replace(verb="switch", options=(), operands=git.operands[1:2])
            )
        names = list(git.operands[:1] if git.verb == "rebase" else git.operands) or [upstream_of(self._checkout)]
        if git.verb == "pull":
            remote, *branches = git.operands or ("",)
            prefix = "" if remote == "." else f"{REMOTES}{remote}/"
            names = [prefix + branch.partition(":")[0] for branch in branches] or [upstream_of(self._checkout)]
        is_fetched = self._has_fetched or git.verb == "pull"
        self._has_unknown_head |= git.has("--onto", "-i", "--interactive", "-x", "--exec")
        for name in names:
            theirs = self._named(name)
            is_uncertain = is_fetched and may_fetch_unpublished(name, self._checkout)
            self._has_unknown_head |= is_uncertain or UNKNOWN in name
            if theirs is not None:
                self._merge_in(theirs, git)

    def _merge_in(self, theirs: Commit, git: GitCommand) -> None:
        files = self._files
        base = self._history.merge_base(files.head, theirs)
        if base is theirs:
            return
        if git.has("--squash", "--no-commit"):
            self._leave_uncommitted(files.take_over(base, theirs))
            self._merging += [] if git.has("--squash") else [theirs]
        elif base is files.head:
            files.check_out(theirs)
        elif not git.has("--ff-only"):
            files.check_out(PlannedCommit(files.head, files.take_over(base, theirs), [files.head, theirs]))
        self._note_head()

    def _leave_uncommitted(self, contents: Contents) -> None:
        self._files.write(contents)
        self._files.staged |= contents

    def _pick(self, git: GitCommand) -> None:
        files = self._files
        for commit in self._picked(git):
            old, new = (commit, commit.first_parent) if git.verb == "revert" else (commit.first_parent, commit)
            contents = files.take_over(old, new)
            if git.has("-n", "--no-commit"):
                self._leave_uncommitted(contents)
            else:
                message = "" if git.verb == "revert" else commit.message
                files.check_out(PlannedCommit(files.head, contents, [files.head], message))
        self._note_head()

    def _picked(self, git: GitCommand) -> list[Commit]:
        """In the order in which they are applied."""
        picked: list[Commit] = []
        for operand in git.operands:
            start, is_range, end = operand.partition("..")
            first, last = self._named(start or "HEAD"), self._named(end or "HEAD")
            if first is None or last is None:
                self._has_unknown_head = True
            elif is_range:
                newest_first = self._history.range(last, [str(first.anchor.id)]).commits
                picked += newest_first if git.verb == "revert" else newest_first[::-1]
            else:
                picked.append(first)
        return picked

    # Publishing

    def _commit(self, command: Command, git: GitCommand) -> PlannedCommit:
        files, is_plain = self._files, git.verb == "commit"
        if is_plain and git.has("-a", "--all"):
            self._stage(files.tracked(files.changed))
        named = files.tracked(self._matching(command, git.arguments)) if is_plain else set()
        if git.arguments:
            self._stage(named)
        takes_only_named = is_plain and (git.arguments or git.has("-o", "--only")) and not git.has("-i", "--include")
        changes = {path: files.staged[path] for path in (named if takes_only_named else files.staged)}

        texts = [message.text for message in command.messages if message.part is Part.COMMIT]
        amends = git.has("--amend")
        parents = files.head.parents if amends else [files.head, *self._merging]
        message = texts[0] if texts else files.head.message if amends else ""
        commit = PlannedCommit(files.head, changes, parents, message)
        if self._has_unknown_index or any(isinstance(content, PartialText) for content in changes.values()):
            self._unknown_commits.append(commit)
        self._merging = []
        files.move_head(commit)
        self._note_head()
        return commit

    def _push(self, command: Command, git: GitCommand) -> Iterator[Pushing]:
        push = push_of(git, self._checkout)
        for ref in push.refs:
            # A name that is known only when the line runs is most often that of the current branch.
            tip = self._files.head if UNKNOWN in ref.source else self._named(ref.source)
            if tip is not None:
                is_known = not (self._has_unknown_head or self._stands_on_unknown(tip))
                yield Pushing(command, tip, push.remote, ref.destination, is_known)

    def _stands_on_unknown(self, commit: Commit) -> bool:
        if commit in self._unknown_commits:
            return True
        return isinstance(commit, PlannedCommit) and any(map(self._stands_on_unknown, commit.parents))
