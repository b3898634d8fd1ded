"""The rules for the furnishings. The firewall's own rules are part of the state, and compared with it."""

from collections.abc import Iterator

from soak_furnishings import POSTGRES_FOLDER, ROWS, Furnishings
from soak_lab import NODES, Lab, LabError, eventually


def lost_rows(lab: Lab, furnishings: Furnishings) -> Iterator[str]:
    for home in furnishings.nodes_with("database"):
        if (rows := int(eventually(lambda: lab("rows"), 30))) != ROWS:
            yield f"PostgreSQL has {rows} of its {ROWS} rows"
        # Even if it is back: what it was sent meanwhile is lost.
        for node in NODES:
            if node != home and lab.shell(node, f"ls -A {POSTGRES_FOLDER}"):
                yield f"PostgreSQL has run on n{node}, away from its rows on n{home}"


def broken_furnishings(lab: Lab, furnishings: Furnishings) -> Iterator[str]:
    def require_sound() -> None:
        if found := [*_stopped_vpns(lab, furnishings), *_wrong_answers(lab, furnishings)]:
            raise LabError("; ".join(found))

    try:
        eventually(require_sound, 20)
    except LabError as error:
        yield str(error)


def _stopped_vpns(lab: Lab, furnishings: Furnishings) -> Iterator[str]:
    for node in furnishings.nodes_with("vpn"):
        if (status := lab.api(node, "/containers/vpn/json")["State"]["Status"]) != "running":
            yield f"the VPN of n{node} is {status}"


def _wrong_answers(lab: Lab, furnishings: Furnishings) -> Iterator[str]:
    """Whether each Compose project answers its own node, and the switch unless the firewall hides it."""
    for node in furnishings.nodes_with("compose"):
        page = f"written on n{node}"
        hidden = node in furnishings.nodes_with("ufw-docker")
        for source, expected in ((str(node), page), ("sw", "" if hidden else page)):
            fetch = f"curl --silent --noproxy '*' --max-time 2 198.18.0.{node}:8090 || true"
            if (answer := lab("exec", source, "sh", "-c", fetch)) != expected:
                asker = "the switch" if source == "sw" else "its node"
                yield f"the Compose project of n{node} should answer {asker} {expected!r}, and answers {answer!r}"
