"""Each format, played by bots on a real server whose workers are killed."""

import contextlib
import os
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.people import eventually
from tests.support.processes import Process, Up, descendants, environment, run_wye
from wye.client import Client, run_bot
from wye_cli.supervisor import wye

CLOCK = {"initial": 600, "increment": 1}
CUPS = {
    "swiss": (5, {"game": "yote", "format": "swiss", "rounds": 3, "pause_seconds": 4, "check_in": True}),
    "round robin": (4, {"game": "yinsh", "format": "round_robin", "pause_seconds": 4}),
    "arena": (4, {"game": "yinsh", "format": "arena", "minutes": 1, "pause_seconds": 8}),
    "tables": (7, {"game": "yspahan", "format": "swiss", "rounds": 2, "pause_seconds": 4}),
}
MATCHES = {"swiss": 6, "round robin": 6, "tables": 4}


def choose(view):
    return random.Random(view.ply).choice(view.legal_actions)


def kill(server, role):
    """Kill a worker with its children, once there is one. `wye up` starts another."""

    def find():
        return [pid for pid, command in descendants(server.pid).items() if f"--role {role}" in command]

    for pid in eventually(find, 90):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


@pytest.mark.slow
def test_each_match_is_made_once_and_counted_once_while_workers_are_killed(tmp_path):
    (tmp_path / "first.py").write_text("def choose(view):\n    return view.legal_actions[0]\n")
    with Up(tmp_path, ai_processes=1) as server, contextlib.ExitStack() as stack:
        threads, stop = stack.enter_context(ThreadPoolExecutor(20)), threading.Event()
        stack.callback(stop.set)

        def connect(**account):
            return stack.enter_context(Client(server.url, server.person(**account).token))

        host = connect()
        cups = {name: host.create_tournament(name, clock=CLOCK, **terms) for name, (_, terms) in CUPS.items()}
        command = wye("bot", "first.py", "--tournament", cups["round robin"].id)
        settings = {"env": environment(url=server.url), "cwd": tmp_path}
        program = stack.enter_context(Process(command, tmp_path / "bot.log", **settings))
        bots = [
            threads.submit(run_bot, connect(bot=True), choose, tournament=cups[name].id, stop=stop)
            for name, (players, _) in CUPS.items()
            for _ in range(players - (name == "round robin"))
        ]

        def reaches(name, test):
            return eventually(lambda: test(view := host.get_tournament(cups[name])) and view, 180)

        for name, (players, _) in CUPS.items():
            reaches(name, lambda view, players=players: view.players == players)
        host.open_check_in(cups["swiss"])
        reaches("swiss", lambda view: all(row.checked_in for row in view.standings))
        for name in sorted(CUPS):
            host.start_tournament(cups[name])
        for name, number in (("arena", 1), ("swiss", 2), ("round robin", 3)):
            reaches(name, lambda view, number=number: view.round >= number)
            kill(server, "organise")
            if number == 2:
                kill(server, "tend")

        played = set()
        for name, cup in cups.items():
            view = reaches(name, lambda view: view.over)
            boards = [board for one in view.rounds for board in one.boards]
            assert view.status == "finished" and len(boards) == MATCHES.get(name, len(boards)) >= 2
            assert not any(seat.no_show for board in boards for seat in board.seats)
            points = sum(len(board.seats) / 2 for board in boards) + sum(len(one.byes) for one in view.rounds)
            assert sum(row.points for row in view.standings) == pytest.approx(points, abs=0.01)
            (file := tmp_path / "records.jsonl").write_text("\n".join(host.list_tournament_records(cup)))
            verdict = run_wye("verify", file, "--head", view.head)
            assert verdict.returncode == 0 and f"All {len(boards)} counted results agree" in verdict.stdout
            played |= {board.match for board in boards}
        assert [bot.result(90) for bot in bots] == [None] * len(bots)
        assert program.process.wait(90) == 0 and "The tournament is over: rank" in program.log.read_text()
        assert (
            run_wye("audit", "--data", server.data).stdout == f"Audited {len(played)} matches: no faults.\n"
        )
