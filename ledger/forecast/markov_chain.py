"""Solves a course for its mean time and its risks. Nothing is cut short."""

from dataclasses import dataclass, field

from ledger.forecast.course import Course, RecoveryState, Transition
from ledger.rules.track import Damage


@dataclass(slots=True, eq=False)
class Node:
    """A state, and what lies ahead of it."""

    type: Damage | None = None  # that is healing; None once she is well
    seconds: int = 0  # until her next roll
    onward: list[tuple["Node", float]] = field(default_factory=list)  # given that she recovers
    recovers: float = 1.0
    crisis: float = 0.0
    fatal_mishap: float = 0.0
    mean: float = 0.0  # given that she recovers
    rank: int = 0  # above that of every other node that it leads to


def solve(course: Course) -> Node:
    """Depth first, on a stack of its own: a long recovery is deeper than Python's."""
    well = Node()
    nodes: dict[RecoveryState, Node] = {}
    steps: dict[
        RecoveryState, Transition | None
    ] = {}  # of the states whose successors are being solved
    stack = [course.start]
    while stack:
        recovery = stack[-1]
        if recovery in nodes:
            stack.pop()
            continue
        if recovery not in steps:
            step = steps[recovery] = course.step(recovery)
            stack += [n for n in step.leads_to if n not in nodes and n != recovery] if step else []
            continue
        step = steps.pop(recovery)
        nodes[recovery] = _solved(recovery, step, nodes) if step else well
    return nodes[course.start]


def _solved(recovery: RecoveryState, step: Transition, nodes: dict[RecoveryState, Node]) -> Node:
    # A roll that changes nothing is made again: a geometric series, summed by dividing.
    stays = step.leads_to.pop(recovery, 0.0)
    ahead = [(nodes[next], chance / (1 - stays)) for next, chance in step.leads_to.items()]
    node = Node(step.type, step.seconds, rank=len(nodes) + 1)
    node.recovers = sum([chance * next.recovers for next, chance in ahead])
    node.crisis = step.crisis / (1 - stays) + sum([chance * next.crisis for next, chance in ahead])
    node.fatal_mishap = step.fatal_mishap / (1 - stays) + sum(
        [chance * next.fatal_mishap for next, chance in ahead]
    )
    share = (1 - stays) / node.recovers
    node.onward = [(next, chance * next.recovers * share) for next, chance in ahead]
    node.mean = (step.seconds + sum([p * next.mean for next, p in node.onward])) / (1 - stays)
    if stays:
        node.onward.append((node, stays))
    return node
