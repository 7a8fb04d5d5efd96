"""The few ways to go on that are worth a closer look."""

from dataclasses import dataclass, field

from wye.ai.yspahan.kernel_rules import Position
from wye.ai.yspahan.kernel_turn import Planner
from wye.ai.yspahan.reading import likeness

MAX_CARDS = 3
"""How many cards one plan may spend. The next decision plans afresh, so a turn can spend more."""
MAX_LINES = 3000


@dataclass(slots=True)
class Plan:
    actions: list[int]
    """As far as the seat can play without waiting for chance or another seat."""
    lead: float
    """What the judge makes of the turn that these actions begin."""
    results: list[float] = field(default_factory=list)
    """One for each playout. The same index means the same dice and hands in every plan."""
    chances: float = 0.0


def best_plans(
    planner: Planner, root: Position, count: int, window: float, nodes: int, deadline: float
) -> list[Plan]:
    """Up to `count` plans within `window` points of the best, best first, no two to one position."""
    seat, last_node = root.actor(), planner.nodes + nodes
    lines: list[tuple[float, list[int]]] = []
    for cards in range(min(root.cards[seat], MAX_CARDS) + 1):
        lines += planner.lines(root, cards, window, last_node - planner.nodes, deadline)
        if planner.cut_short():
            break
    lines.sort(key=lambda line: -line[0])

    plans: dict[tuple[object, ...], Plan] = {}
    position = Position()
    for lead, line in lines[:MAX_LINES]:
        if len(plans) == count or lead < lines[0][0] - window:
            break
        position.copy_from(root)
        actions = []
        for action in line:
            position.apply(action)
            actions.append(action)
            if position.actor() != seat:
                break
        plans.setdefault(likeness(position), Plan(actions, lead))
    return list(plans.values())
