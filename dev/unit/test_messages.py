"""How letters, calls and results travel between the controller and the engines."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import Mock

import pytest
from ansible.errors import AnsibleConnectionFailure

from ansible_collections.swarmwright.docker.plugins.plugin_utils import commentary, errands, switchboard
from ansible_collections.swarmwright.docker.plugins.plugin_utils.commentary import Commentary
from ansible_collections.swarmwright.docker.plugins.plugin_utils.errands import Errands, Job, Result, Send
from ansible_collections.swarmwright.docker.plugins.plugin_utils.mailbox import Mailbox
from ansible_collections.swarmwright.docker.plugins.plugin_utils.switchboard import Call, Switchboard


class Shell:
    """An action whose host is this machine."""

    def __init__(self, folder: Path, pipes: bool = True, loses: int = 0) -> None:
        self.file, self.pipes, self.loses = folder / "sent", pipes, loses

    def can_pipe(self) -> bool:
        return self.pipes

    def send_file(self, data: bytes) -> str:
        self.file.write_bytes(data[self.loses :])
        return str(self.file)

    def _low_level_execute_command(self, command: str, in_data: bytes | None) -> Result:
        data = (in_data or b"")[self.loses :]
        ended = subprocess.run(command, shell=True, input=data, capture_output=True, timeout=30, check=False)
        return {"rc": ended.returncode, "stdout": "A greeting" + ended.stdout.decode()}


@pytest.fixture
def mailbox() -> Iterator[Mailbox]:
    box = Mailbox()
    os.mkdir(box.path, 0o700)
    yield box
    box.clear(Shell(Path()))
    assert not os.path.exists(box.path)


def test_a_visit_brings_the_unread_letters_and_says_how_many_were_read(mailbox: Mailbox, tmp_path: Path) -> None:
    for number in range(3):
        Path(mailbox.path, f"out.{number}").write_text(json.dumps({"text": f"$({number}) \\n"}))

    assert mailbox.visit(Shell(tmp_path), 1, 0.1) == [{"text": "$(1) \\n"}, {"text": "$(2) \\n"}]
    assert Path(mailbox.path, "visit").read_text().startswith("1 ")
    mailbox.leave(Shell(tmp_path))
    assert Path(mailbox.path, "visit").read_text() == "0 last\n"


def test_a_host_that_is_away_is_told_from_one_without_letters(mailbox: Mailbox) -> None:
    away = Mock(_low_level_execute_command=Mock(side_effect=AnsibleConnectionFailure("No route")))
    assert mailbox.visit(away, 0, 0.1) is None
    assert mailbox.visit(Shell(Path()), 0, 10) == []


@pytest.mark.parametrize("pipes", [True, False])
def test_answers_arrive_whole_or_not_at_all(mailbox: Mailbox, tmp_path: Path, pipes: bool) -> None:
    delivered = Path(mailbox.path, "in.4")
    assert not mailbox.answer(Shell(tmp_path, pipes, loses=1), 4, [{"host": "n1"}])
    assert not delivered.exists()
    assert mailbox.answer(Shell(tmp_path, pipes), 4, [{"host": "n1"}])
    assert json.loads(delivered.read_text()) == {"answers": [{"host": "n1"}]}


def outcome(monkeypatch: pytest.MonkeyPatch, job: Job, runs: bool = True) -> list[Result]:
    """The news and then the result of one errand, in a real child process."""

    def run() -> Result:
        if runs and errands.in_hand:
            errands.in_hand("the action")
        return {"msg": "An undefined variable"}

    monkeypatch.setattr(Errands, "_executor", lambda *_: Mock(run=run))
    each = Errands(Mock(), {"ansible_play_batch": [], "ansible_play_hosts_all": []})
    heard: list[Result] = []
    ended: list[Result] = []
    each.start("n1", None, job, heard.append, ended.append)
    deadline = time.monotonic() + 30
    while not ended:
        assert time.monotonic() < deadline
        each.attend(1)
    return heard + ended


def test_an_errand_sends_its_news_and_then_its_result(monkeypatch: pytest.MonkeyPatch) -> None:
    def job(action: Any, send: Send) -> Result:
        send({"news": action})
        return {"changed": True}

    assert outcome(monkeypatch, job) == [{"news": "the action"}, {"changed": True}]


@pytest.mark.parametrize(
    ("job", "runs", "message"),
    [
        (lambda *_: os._exit(1), True, "Its process on the controller died."),
        (lambda *_: {}["key"], True, "'key'"),
        (lambda *_: {}, False, "An undefined variable"),
    ],
)
def test_an_errand_without_a_result_fails(monkeypatch: pytest.MonkeyPatch, job: Job, runs: bool, message: str) -> None:
    assert outcome(monkeypatch, job, runs) == [{"failed": True, "msg": message}]


class Hosts:
    """Errands in this process. A host with `letters` sends them and ends once answered. Others end at once."""

    def __init__(self, results: dict[str, Result], letters: dict[str, list[Result]] | None = None) -> None:
        self.results, self.letters = results, letters or {}
        self.running: dict[str, Send] = {}
        self.due: list[Callable[[], None]] = []
        self.most_at_once = 0
        self.sent: list[Result] = []

    def start(self, host: str, option: str | None, job: Job, on_news: Send, on_end: Send) -> object:
        if option:
            self.running[host] = on_end
        elif on_news is not switchboard._ignore:
            self.due.append(lambda: on_news({"letters": self.letters.get(host, [])}))
        else:
            self.due.append(lambda: on_end(job(Mock(_low_level_execute_command=self.take), on_news)))
        return object()

    def take(self, _command: str, in_data: bytes | None) -> Result:
        self.sent.append(json.loads(in_data or "{}"))
        self.letters.clear()
        return {"rc": 0, "stdout": ""}

    def drop(self, errand: object) -> None:
        pass

    def attend(self, _seconds: float) -> None:
        self.most_at_once = max(self.most_at_once, len(self.running.keys() - self.letters.keys()))
        while self.due:
            self.due.pop(0)()
        for host in [host for host in self.running if host in self.results and host not in self.letters]:
            self.running.pop(host)(dict(self.results[host]))


def board(hosts: Any, said: Mock | None = None, patience: float = 30) -> Switchboard:
    return Switchboard(hosts, said or Mock(), forks=2, patience=patience, common={})


@pytest.mark.parametrize(("is_urgent", "at_once"), [(False, 2), (True, 3)])
def test_a_leaders_round_is_called_and_answered_and_each_line_is_shown_once(is_urgent: bool, at_once: int) -> None:
    nodes = ["n2", "n3", "n4"]
    letters = [
        {"kind": "line", "text": "first"},
        {"kind": "round", "is_urgent": is_urgent, "calls": [{"host": host, "work": ""} for host in nodes]},
    ]
    results = {"n1": {"next": [], "taken": ["first", "last"]}, **{host: {"reply": host} for host in nodes}}
    hosts, said = Hosts(results, {"n1": letters}), Mock()
    leader = Call("n1", {})
    board(hosts, said).make([leader], leads=True)

    assert hosts.sent == [{"answers": [{"host": host, "reply": host, "msg": ""} for host in nodes]}]
    assert hosts.most_at_once == at_once
    assert [call.args[0] for call in said.say.call_args_list] == ["first", "last"]


def test_a_silent_leader_is_given_up_with_its_bookmark_and_may_have_changed_things() -> None:
    made = board(Hosts({}, {"n1": [{"kind": "bookmark", "text": "half-way"}]}), patience=0.05)
    leader = Call("n1", {})
    made.make([leader], leads=True)

    assert leader.answer() == {"host": "n1", "reply": "half-way", "msg": "It could not be reached for 0 s."}
    assert made.changed


@pytest.mark.parametrize(
    ("result", "changed"), [({}, False), ({"changed": True}, True), ({"code": "engine_died"}, True)]
)
def test_a_change_or_a_death_counts_as_changed(result: Result, changed: bool) -> None:
    made = board(Hosts({"n1": result}))
    made.make([Call("n1", {})])
    assert made.changed == changed


@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_long_silence_names_whom_it_waits_for_unless_output_is_hidden(
    monkeypatch: pytest.MonkeyPatch, is_hidden: bool
) -> None:
    clock, display = Mock(monotonic=Mock(return_value=0), strftime=Mock(return_value="12:00:00")), Mock()
    monkeypatch.setattr(commentary, "time", clock)
    monkeypatch.setattr(commentary, "Display", lambda: display)
    said = Commentary(is_hidden)
    for clock.monotonic.return_value in (12, 13, 14):
        said.break_silence([f"n{number}" for number in range(7)])

    line = "12:00:00   waiting for n0, n1, n2, n3, n4 and 2 more to end this step (13 s so far)"
    assert [call.args[0] for call in display.display.call_args_list] == [line] * (not is_hidden)
