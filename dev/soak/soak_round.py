"""One round: run under a fault, heal, judge the result, run again, judge the swarm."""

import json
import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from soak_checks import harm, lost_data, stranded_tasks, unrest, untruths
from soak_faults import EDITED, FAULTS, Strike
from soak_furnishing_checks import broken_furnishings, lost_rows
from soak_furnishings import Furnishings, draw_furnishings
from soak_lab import MANAGERS, NODES, Lab, LabError, eventually
from soak_moment import Events, Moment
from soak_operations import LOSSLESS, OPERATIONS, Change, Target, with_default_deadlines
from soak_runs import SUCCESS, Result, Run
from soak_state import State, read_state
from soak_traffic import traffic
from soak_workload import DATABASE_NODE, STANDALONE, bring_database_home, bring_postgres_home, renew_waiting_tasks

RERUNS = 8
# Refusals that end by themselves once a fault is healed.
PASSING = ("locked", "node_not_ready", "no_quorum", "quorum_at_risk", "update_in_progress")


@dataclass(frozen=True)
class Draw:
    """Everything that a seed decides."""

    seed: int
    operation: str
    node: int
    fault: str
    victim: int
    moment: Moment
    seconds: float
    furnishings: Furnishings
    has_traffic: bool

    def __str__(self) -> str:
        fault = "no fault" if self.fault == "none" else f"{self.fault} {self.moment}"
        return f"seed {self.seed}: {self.operation} on n{self.node}, {fault}"


def draw(seed: int, operation: str | None, fault: str | None, bare: bool, has_traffic: bool) -> Draw:
    def dice(question: str) -> random.Random:
        # One for each question, so that a new operation or a given fault leaves the other answers alone.
        return random.Random(f"{seed} {question}")

    operation = operation or dice("operation").choice(LOSSLESS if has_traffic else list(OPERATIONS))
    chosen = OPERATIONS[operation]
    fault = fault or dice("fault").choice([name for name in FAULTS if chosen.has_state_dir or name != "fill-state-dir"])
    node = dice("node").choice(chosen.nodes)
    events = dice("events").randint(0, chosen.events)
    delay = dice("delay").uniform(0, chosen.events / 20) if not events or dice("late").random() < 0.5 else 0
    victim = dice("victim").choice((node, *NODES))
    # The longest outlasts a node's heartbeat and the engine's lock.
    seconds = dice("seconds").choice((2, 6, 20))
    furnishings = Furnishings() if bare else draw_furnishings(seed)
    return Draw(seed, operation, node, fault, victim, Moment(events, delay), seconds, furnishings, has_traffic)


@dataclass
class Report:
    draw: Draw
    landed: bool = False
    results: list[Result] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Round:
    def __init__(self, lab: Lab, drawn: Draw, folder: Path) -> None:
        self._lab, self._draw, self._folder = lab, drawn, folder
        self._report = Report(drawn)

    def play(self) -> Report:
        drawn = self._draw
        try:
            with ExitStack() as stack:
                watching = traffic(self._lab, drawn.furnishings, self._folder)
                lost = stack.enter_context(watching) if drawn.has_traffic else []
                strike = self._play()
            # A node that fails takes requests with it, whatever the run does.
            if drawn.operation in LOSSLESS and not strike.silenced:
                self._report.problems += lost
        except LabError as error:
            self._report.problems.append(f"the round could not go on: {error}")
        return self._report

    def _play(self) -> Strike:
        lab, drawn, problems = self._lab, self._draw, self._report.problems
        before = self._read("before")
        change = OPERATIONS[drawn.operation].change(Target(drawn.seed, drawn.node, before.subnets))

        first, strike = self._run_under_fault(change)
        if strike.edit:
            strike.edit(before.services[EDITED]["spec"])
        killed = strike.landed and drawn.fault == "kill-engine"
        found = untruths(first, change, before, self._read("healed"), killed)
        problems += [f"the first run said {first.outcome}, but {untruth}" for untruth in found]
        if not strike.landed and first.outcome not in (SUCCESS, *PASSING) and not self._is_barred(first):
            problems.append(f"with no fault, the request ends in {first.outcome}: {first.message}")

        last = self._run_again(change)
        if self._is_barred(last):
            change = Change({}, change.request)
        elif last.outcome != SUCCESS:
            problems.append(f"with the fault healed, the request ends in {last.outcome}: {last.message}")
        elif first.outcome == SUCCESS and last.changed and not strike.landed:
            problems.append("the request changed something again after a success")

        problems += unrest(lab, 60 if last.outcome == SUCCESS or self._is_barred(last) else 5)
        if strike.crashed:
            lab.docker(strike.crashed, "start", STANDALONE)
        problems += harm(lab, change, before, self._read("after"))
        problems += broken_furnishings(lab, drawn.furnishings)
        self._check_data(strike.silenced == DATABASE_NODE, partial(lost_data, lab), partial(bring_database_home, lab))
        for home in drawn.furnishings.nodes_with("database"):
            find_loss = partial(lost_rows, lab, drawn.furnishings)
            self._check_data(strike.silenced == home, find_loss, partial(bring_postgres_home, lab, home))
        if not problems:
            problems += stranded_tasks(lab)
        if not problems:
            renew_waiting_tasks(lab)
        return strike

    def _is_barred(self, result: Result) -> bool:
        """A detour would get around the rules of ufw-docker, so there the right outcome is that nothing moves."""
        has_rules = bool(self._draw.furnishings.nodes_with("ufw-docker"))
        return has_rules and result.outcome == "detour_unusable" and "-A DOCKER-USER" in result.message

    def _check_data(
        self, silenced: bool, find_loss: Callable[[], Iterator[str]], bring_home: Callable[[], None]
    ) -> None:
        """Swarm itself moves a database off a silenced node. Its data must then be there when it is brought back."""
        problems = self._report.problems
        if not (lost := list(find_loss())):
            return
        if not silenced:
            problems += lost
        elif not problems:
            bring_home()
            problems += [*unrest(self._lab), *find_loss()]

    def _read(self, name: str) -> State:
        state = eventually(lambda: read_state(self._lab), 90)
        (self._folder / f"state-{name}.json").write_text(json.dumps(asdict(state), indent=2))
        return state

    def _start(self, change: Change) -> Run:
        request = with_default_deadlines(change.request) if self._draw.has_traffic else change.request
        return Run(self._lab, self._draw.node, request, self._folder / f"run-{len(self._report.results) + 1}")

    def _finish(self, run: Run) -> Result:
        self._report.results.append(run.result())
        return self._report.results[-1]

    def _run_under_fault(self, change: Change) -> tuple[Result, Strike]:
        drawn = self._draw
        with closing(Events(self._lab, drawn.node, next(node for node in MANAGERS if node != drawn.node))) as events:
            run = self._start(change)
            try:
                strike = Strike(self._lab, run, drawn.seed, drawn.node, drawn.victim, drawn.seconds)
                if events.wait_for(drawn.moment, run.has_ended):
                    FAULTS[drawn.fault](strike)
                self._report.landed = strike.landed
                return self._finish(run), strike
            finally:
                run.end()

    def _run_again(self, change: Change) -> Result:
        for _ in range(RERUNS):
            result = self._finish(self._start(change))
            if result.outcome not in PASSING:
                break
            time.sleep(5)
        return result
