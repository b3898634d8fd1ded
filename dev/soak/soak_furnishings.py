"""What the nodes have besides Docker: which seeds get what, and how it is put there."""

import random
from dataclasses import dataclass, field

from soak_lab import NODES, Lab, on_each_node

# Rounds share a lab, and a lab is furnished once.
SEEDS_PER_LAB = 20
POSTGRES = "database"
POSTGRES_FOLDER = "/srv/database"
ROWS = 1000


@dataclass(frozen=True)
class Furnishings:
    """For each node, the words of `lab furnish`."""

    by_node: dict[int, list[str]] = field(default_factory=dict)

    def nodes_with(self, what: str) -> list[int]:
        return [node for node, words in self.by_node.items() if what in words]

    def __str__(self) -> str:
        return "; ".join(f"n{node} has {', '.join(words)}" for node, words in self.by_node.items()) or "bare nodes"


def draw_furnishings(seed: int) -> Furnishings:
    block = (seed - 1) // SEEDS_PER_LAB
    dice = random.Random(f"{block} furnishings")
    database_node = dice.choice(NODES)
    # One node with ufw-docker rules out most detours, so only every third lab has any.
    firewall = "ufw-docker" if block % 3 == 2 else "ufw"
    by_node = {}
    for node in NODES:
        drawn = [word for word in (firewall, "compose", "vpn") if dice.random() < 0.5]
        if words := drawn + (["database"] if node == database_node else []):
            by_node[node] = words
    return Furnishings(by_node)


def furnish(lab: Lab, furnishings: Furnishings) -> None:
    def furnish_node(node: int) -> None:
        if words := [word for word in furnishings.by_node.get(node, []) if word != "database"]:
            lab("furnish", node, *words, timeout=1800)

    on_each_node(furnish_node)
    # This one needs the managers, whom a new VPN cuts off for a moment.
    for node in furnishings.nodes_with("database"):
        lab("furnish", node, "database", timeout=1800)
