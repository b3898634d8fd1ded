"""What goes wrong during a run. Each fault strikes, lasts, heals, and notes what it did."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from soak_lab import STATE_DIR, Lab, LabError, eventually
from soak_runs import DEADLINE, Run, kill_engines


@dataclass
class Strike:
    lab: Lab
    run: Run
    seed: int
    node: int  # The operation's.
    victim: int
    seconds: float

    # What the checks must allow for.
    landed: bool = False
    silenced: int | None = None  # Swarm itself may move this node's tasks.
    crashed: int | None = None  # Its standalone containers died with it.
    edit: Callable[[Any], None] | None = None  # Made to the spec of EDITED.

    def while_running(self, seconds: float, until: Callable[[], bool] = lambda: False) -> bool:
        deadline = time.monotonic() + seconds
        while not self.run.has_ended() and time.monotonic() < deadline:
            if until():
                return True
            time.sleep(0.05)
        return False


EDITED = "web"


def kill_engine(strike: Strike) -> None:
    # Between a role's tasks there is no engine, so the next one is taken.
    strike.landed = strike.while_running(DEADLINE, until=lambda: kill_engines(strike.lab))


def kill_daemon(strike: Strike) -> None:
    strike.lab("kill", strike.victim)
    strike.landed, strike.silenced, strike.crashed = True, strike.victim, strike.victim
    strike.while_running(strike.seconds)
    strike.lab("start", strike.victim)


def lose_leader(strike: Strike) -> None:
    strike.victim = eventually(strike.lab.leader)
    kill_daemon(strike)


def freeze_daemon(strike: Strike) -> None:
    # The run may be restarting it.
    strike.while_running(60, until=lambda: strike.lab.signal(strike.victim, "dockerd", "STOP"))
    strike.landed, strike.silenced = True, strike.victim
    strike.while_running(strike.seconds)
    strike.lab.signal(strike.victim, "dockerd", "CONT")


def cut_off(strike: Strike) -> None:
    rules = "iptables -w {0} INPUT -i eth0 -j DROP; iptables -w {0} OUTPUT -o eth0 -j DROP"
    strike.lab.shell(strike.victim, rules.format("-I"))
    strike.landed, strike.silenced = True, strike.victim
    strike.while_running(strike.seconds)
    strike.lab.shell(strike.victim, rules.format("-D"))


def edit_service(strike: Strike) -> None:
    def edit(spec: Any) -> None:
        spec["Labels"]["edited"] = str(strike.seed)
        if strike.seed % 2:  # This one replaces the tasks too.
            spec["TaskTemplate"]["ContainerSpec"]["Env"] = [f"EDITED={strike.seed}"]

    def update() -> None:
        leader = strike.lab.leader()
        service = strike.lab.api(leader, f"/services/{EDITED}")
        edit(service["Spec"])
        strike.lab.api(
            leader, f"/services/{service['ID']}/update?version={service['Version']['Index']}", service["Spec"]
        )

    eventually(update)
    strike.landed, strike.edit = True, edit


def fill_state_dir(strike: Strike) -> None:
    filler = f"{STATE_DIR}/filler"
    said = strike.lab.shell(strike.node, f"head -c 1M /dev/zero 2>&1 >{filler} || true")
    if "No space left" not in said:
        raise LabError(f"{STATE_DIR} did not fill up: {said}")
    strike.landed = True
    strike.while_running(DEADLINE)
    strike.lab.shell(strike.node, f"rm {filler}")


FAULTS: dict[str, Callable[[Strike], None]] = {
    "none": lambda strike: None,
    "kill-engine": kill_engine,
    "kill-daemon": kill_daemon,
    "freeze-daemon": freeze_daemon,
    "cut-off": cut_off,
    "lose-leader": lose_leader,
    "edit-service": edit_service,
    "fill-state-dir": fill_state_dir,
}
