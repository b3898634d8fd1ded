"""A few rounds of the soak, so that it and what it checks keep working."""

import os

from harness import PROJECT, require, run


def test_killed_runs_lose_nothing():
    require(os.geteuid() == 0, "the lab needs root")
    lab = f"{os.environ.get('LAB', 'pytest')}-soak"
    soaked = run(PROJECT / "dev/soak/run", "5", "8", "12", "--fault=kill-engine", env={"LAB": lab}, timeout=1200)
    assert "0 of 3 rounds failed" in soaked.stdout
