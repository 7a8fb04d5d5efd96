"""Faults of the disk under `wye up`: what the operator is told, and that no acknowledged move is lost."""

import contextlib
import re
import shlex
import shutil
import subprocess

import pytest

from tests.support.long_matches import ENDLESS, shuffling
from tests.support.people import eventually, ok, play, start
from tests.support.processes import Up, run_wye


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """A data folder, and the last view of the match in it."""
    with Up(tmp_path_factory.mktemp("stopped")) as server:
        people = [server.person(), server.person()]
        view = play(start("yote", *people), people, 6)
        server.stop()
    return server.data, view


@pytest.fixture
def data(stopped, tmp_path):
    return shutil.copytree(stopped[0], tmp_path / "data")


def commands_in(data):
    return next((data / "appendonlydir").glob("*.incr.aof"))


def refusal_of_up(data):
    done = run_wye("up", "--port", 0, "--data", data)
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def assert_whole(data, view):
    done = run_wye(
        "export", file := data / "all.jsonl", "--player", view["seats"][0]["player"], "--data", data
    )
    assert done.returncode == 0 and view["head"] in file.read_text(), done.stderr
    return done.stderr


@pytest.mark.parametrize("torn", [b"", b"*3\r\n$3\r\nSE"], ids=["after a command", "inside one"])
def test_a_tail_of_zeros_is_trimmed_and_a_copy_kept(stopped, data, torn):
    damaged = commands_in(data).read_bytes() + torn + bytes(100_000)
    commands_in(data).write_bytes(damaged)
    assert "100,000 zero bytes" in assert_whole(data, stopped[1])
    assert [file.read_bytes() for file in data.glob("*.kept")] == [damaged]


def test_without_its_manifest_the_store_does_not_start_and_the_steps_bring_it_back(stopped, data):
    (manifest := data / "appendonlydir/appendonly.aof.manifest").unlink()
    manifest.write_text("".join(re.findall("^file .*\n", refusal_of_up(data), re.MULTILINE)))
    assert_whole(data, stopped[1])


def test_other_damage_stops_the_start_and_the_steps_work(stopped, data):
    damaged = commands_in(data).read_bytes() + b"nonsense\r\n*1\r\n$4\r\nPING\r\n"
    commands_in(data).write_bytes(damaged)
    said = refusal_of_up(data)
    assert "are damaged" in said and commands_in(data).read_bytes() == damaged
    subprocess.run(shlex.split(re.search("Run: (.*)", said)[1]), input=b"y\n", check=True)
    assert_whole(data, stopped[1])


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "data").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk], check=False).returncode:
        pytest.skip("this user may not mount a tmpfs")
    yield disk
    subprocess.run(["umount", "-l", disk], check=True)


def fill(file):
    with contextlib.suppress(OSError), file.open("ab", buffering=0) as output:
        while True:
            output.write(bytes(4096))


def test_a_disk_that_fills_is_warned_of_and_then_named(small_disk, tmp_path):
    ballast = small_disk / "ballast"
    with Up(tmp_path) as server:
        people = [server.person(), server.person()]
        view = start("yote", *people, options=ENDLESS)
        ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - (3 << 20)))
        eventually(lambda: "is nearly full" in server.log.read_text())
        status = run_wye("status", "--quiet", "--data", small_disk)
        assert status.returncode == 1 and "is nearly full" in status.stdout
        metrics = server.http.get("/metrics").text
        assert "wye_disk_low 1" in metrics and "wye_disk_free_bytes" in metrics

        fill(ballast)
        while (reply := people[view["ply"] % 2].act(view, shuffling(view["ply"]))).is_success:
            view = reply.json()
        assert reply.status_code == 503
        eventually(lambda: re.search("The store stopped .* is full: .* Make room", server.log.read_text()))
        ballast.unlink()
        eventually(server.answers, 60)
        assert view["head"] in [event["hash"] for event in people[0].events(view)]
        view = ok(people[view["ply"] % 2].act(view, shuffling(view["ply"])))
        server.stop()
    fill(ballast)
    assert "is full" in refusal_of_up(small_disk)
    ballast.unlink()
    assert_whole(small_disk, view)
