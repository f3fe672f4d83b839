"""Circles in a directed graph, given as each node's successors."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def components(graph: Mapping[T, Iterable[T]]) -> dict[T, T]:
    """For each node, one that stands for all those that share a circle with it. This is Kosaraju's algorithm."""
    predecessors: dict[T, list[T]] = {node: [] for node in graph}
    for node, successors in graph.items():
        for successor in successors:
            predecessors[successor].append(node)
    leaders: dict[T, T] = {}
    for leader in reversed(_finishing_order(graph)):
        pending = [leader]
        while pending:
            node = pending.pop()
            if node not in leaders:
                leaders[node] = leader
                pending += predecessors[node]
    return leaders


def _finishing_order(graph: Mapping[T, Iterable[T]]) -> list[T]:
    """The nodes as a depth-first search leaves them. It does not recurse, since a chain of imports can be long."""
    order: list[T] = []
    seen: set[T] = set()
    pending = [(node, False) for node in graph]
    while pending:
        node, is_finished = pending.pop()
        if is_finished:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            pending += [(successor, False) for successor in graph[node] if successor not in seen]
    return order


def shortest_path(successors: Callable[[T], Iterable[T]], start: T, goal: T) -> list[T] | None:
    """The nodes from one to another, with both."""
    previous = {start: start}
    pending = deque([start])
    while pending and goal not in previous:
        node = pending.popleft()
        for successor in successors(node):
            if successor not in previous:
                previous[successor] = node
                pending.append(successor)
    if goal not in previous:
        return None
    path = [goal]
    while path[-1] != start:
        path.append(previous[path[-1]])
    return path[::-1]
