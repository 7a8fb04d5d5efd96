"""The operator's tools as commands, against `wye up` and against folders at rest."""

import json
import stat
import threading

from tests.support.people import eventually, ok, play, refused, start
from tests.support.processes import Up, run_wye


def wye(*arguments, code=0, **settings):
    done = run_wye(*arguments, **settings)
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def download(server, path, file):
    file.write_text(json.dumps(ok(server.stranger.get(path))))
    return file


def test_rulings_are_appended_with_who_and_why(up, tmp_path):
    people = [up.person(), up.person()]
    view = play(start("yinsh", *people, clock={"initial": 300}), people, 2)

    def rule(*arguments, **more):
        return wye(
            "rule", *arguments, view["id"], "--by", "Ada", "--why", "Fire drill", "--data", up.data, **more
        )

    rule("pause")
    assert refused(people[0].act(view, "k7")) == (409, "paused")
    assert "paused already" in rule("pause", code=1)
    rule("add-time", "--seat", 1, "--seconds", 600)
    rule("resume")
    assert play(view, people, 1)["clocks"]["remaining"][1] > 800_000
    rule("void")
    assert people[0].view(view)["end_reason"] == "void"

    file = download(up, f"/v1/matches/{view['id']}/record", tmp_path / "record.json")
    ruled = [event for event in json.loads(file.read_text())["events"] if event["type"] == "ruled"]
    assert [event["ruling"] for event in ruled] == ["pause", "add_time", "resume", "void"]
    assert {(event["by"], event["why"]) for event in ruled} == {("Ada", "Fire drill")}
    assert "voided by an operator" in wye("verify", file, "--head", view["head"])


def test_a_club_is_rebuilt_and_saved_during_play_and_moves_to_a_running_server(tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
    file = tmp_path / "club.wye"
    with Up(tmp_path / "old") as old:
        people, stop, played = [old.person(), old.person()], threading.Event(), []
        kept = play(start("yspahan", *people, clock={"initial": 60}), people, 40)
        record = download(old, f"/v1/matches/{kept['id']}/record", tmp_path / "record.json")
        wye("keys", "--rotate", "--data", old.data)

        def keep_playing():
            while not stop.wait(0.05):
                played.append(people[0].resign(play(start("yote", *people), people, 4))["status"])

        player = threading.Thread(target=keep_playing)
        player.start()
        try:
            eventually(lambda: played)
            wye("rebuild", "--data", old.data)
            assert "no faults" in wye("audit", "--data", old.data)
            assert "2 signing keys" in wye("backup", file, "--data", old.data)
            assert player.is_alive()
        finally:
            stop.set()
            player.join()
        assert "already" in wye("restore", file, "--data", old.data, code=1)
    assert set(played) == {"finished"}
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    with Up(tmp_path / "new") as new:
        wye("restore", file, "--data", new.data)
        said = wye("audit", "--data", new.data)
        assert "no faults" in said
        assert "Auditing: 100%" in said
        wye("verify", record, "--key", download(new, "/v1/keys", tmp_path / "keys.json"))
        for person in people:
            person.http = new.http
        assert play(kept, people, 5)["ply"] >= kept["ply"] + 5
