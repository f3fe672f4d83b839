"""A command line's structure, such as `c0 && { c1 | c2; }`, parsed by tree-sitter-bash.

The grammar misreads heredocs, some words and the reach of redirects, so it is shown none of them.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.languages.source import Source, text_of
from mneme.predict.shell.syntax import nodes
from mneme.predict.shell.syntax.nodes import Node, Redirect, Simple, Word, bare
from mneme.predict.shell.syntax.words import SYNTAX_ERROR

if TYPE_CHECKING:
    from tree_sitter import Node as Parsed


class Skeleton:
    """The structure so far. Each simple command stands in it under a made-up name, and is put back afterwards."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._commands: dict[str, Simple] = {}
        self._current: Simple | None = None
        self._closed_at: int | None = None
        self._redirects_by_end: dict[int, list[Redirect]] = {}
        self._negated_starts: set[int] = set()

    @property
    def at_command(self) -> bool:
        return self._current is None

    def add(self, piece: str, closes: bool = False) -> None:
        """Add a keyword or operator. If it `closes` a compound command, the redirects that follow belong to that."""
        self._pieces.append(piece)
        self._length += len(piece) + 1
        self._current = None
        self._closed_at = self._length - 1 if closes else None

    def name_for(self, command: Simple) -> str:
        name = f"c{len(self._commands)}"
        self._commands[name] = command
        return name

    def add_command(self, command: Simple) -> Simple:
        self.add(self.name_for(command))
        self._current = command
        return command

    def add_word(self, word: Word) -> None:
        self._open_command().words.append(word)

    def add_redirect(self, redirect: Redirect) -> None:
        if self._closed_at is None:
            self._open_command().redirects.append(redirect)
        else:
            self._redirects_by_end.setdefault(self._closed_at, []).append(redirect)

    def _open_command(self) -> Simple:
        return self._current or self.add_command(Simple())

    def negate_next(self) -> None:
        self._negated_starts ^= {self._length}

    def tree(self) -> Node:
        root = Source("skeleton.sh", " ".join(self._pieces) + "\n").tree
        if root.has_error:
            raise CannotTell(SYNTAX_ERROR)
        return self._sequence(root.children, 0)

    def _lifted(self, name: "Parsed | None") -> Simple:
        if text_of(name) not in self._commands:  # Such as a stray `fi`, which the grammar takes for a program.
            raise CannotTell(SYNTAX_ERROR)
        return self._commands[text_of(name)]

    def _sequence(self, children: Iterable["Parsed"], depth: int) -> Node:
        steps: list[Node] = []
        for child in children:
            if child.is_named:
                steps.append(self._node(child, depth + 1))
            elif child.type == "&":
                steps[-1] = nodes.Subshell(steps[-1], background=True)
            elif child.type == ";;" and child.parent and child.parent.type != "case_item":
                raise CannotTell(SYNTAX_ERROR)
        return steps[0] if len(steps) == 1 else nodes.Sequence(tuple(steps))

    def _node(self, parsed: "Parsed", depth: int) -> Node:
        if depth > limits.COMMAND_DEPTH:
            raise OverLimit(f"the command is nested more than {limits.COMMAND_DEPTH} deep")
        if parsed.type in ("list", "pipeline"):
            return self._chain(parsed, depth)
        return self._negated(parsed, self._command(parsed, depth))

    def _negated(self, first: "Parsed", node: Node) -> Node:
        return nodes.Not(node) if first.start_byte in self._negated_starts else node

    def _chain(self, parsed: "Parsed", depth: int) -> Node:
        """Regroup `&&`, `||` and `|` by bash's precedence, and without recursion, since chains are long."""
        pipelines: list[tuple[bool, list[Parsed]]] = [(True, [])]
        pending = [parsed]
        while pending:
            item = pending.pop()
            if item.type in ("list", "pipeline"):
                pending += reversed(item.children)
            elif item.is_named:
                pipelines[-1][1].append(item)
            elif item.type != "|":
                pipelines.append((item.type == "&&", []))
        links = []
        for wanted, members in pipelines:
            stages = tuple(self._command(member, depth) for member in members)
            command = nodes.Pipeline(stages) if len(stages) > 1 else stages[0]
            links.append(nodes.ChainLink(wanted, self._negated(members[0], command)))
        first, *rest = links
        return nodes.AndOr(first.command, tuple(rest)) if rest else first.command

    def _command(self, parsed: "Parsed", depth: int) -> Node:
        if parsed.type == "command":
            return self._lifted(parsed)
        if parsed.type == "function_definition":
            name, body = parsed.named_children
            return nodes.Function(bare(self._lifted(name).words[0]), self._node(body, depth + 1))
        node = self._compound(parsed, depth)
        redirects = self._redirects_by_end.get(parsed.end_byte)
        return nodes.Redirected(node, redirects) if redirects else node

    def _compound(self, parsed: "Parsed", depth: int) -> Node:
        children, named = parsed.children, parsed.named_children
        match parsed.type:
            case "compound_statement":
                return nodes.Sequence((self._sequence(children, depth),))
            case "subshell":
                return nodes.Subshell(self._sequence(children, depth))
            case "if_statement":
                return self._conditional(parsed, depth)
            case "while_statement":
                condition = self._sequence(children[:-1], depth)
                if children[0].type == "until":
                    condition = nodes.Not(condition)
                return nodes.While(condition, self._sequence(children[-1].children, depth))
            case "for_statement":
                variable, *words = self._lifted(named[0]).words
                return nodes.For(bare(variable), words, self._sequence(children[-1].children, depth))
            case "case_statement":
                subject, *arms = named
                return nodes.Case(self._lifted(subject).words[0], tuple(self._case_arm(arm, depth) for arm in arms))
        raise CannotTell(SYNTAX_ERROR)

    def _case_arm(self, arm: "Parsed", depth: int) -> tuple[list[Word], Node]:
        patterns, *body = arm.children
        return self._lifted(patterns).words, self._sequence(body, depth)

    def _conditional(self, parsed: "Parsed", depth: int) -> Node:
        node: Node = nodes.Sequence(())
        clauses = [child for child in parsed.children if child.type.endswith("_clause")]
        for branch in reversed([parsed, *clauses]):
            children = [child for child in branch.children if not child.type.endswith("_clause")]
            if branch.type == "else_clause":
                node = self._sequence(children, depth)
            else:
                then = [child.type for child in children].index("then")
                node = nodes.If(self._sequence(children[:then], depth), self._sequence(children[then:], depth), node)
        return node
