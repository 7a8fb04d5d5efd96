"""A club under `wye up`, from its settings file to a restore elsewhere."""

from tests.support.people import eventually, ok, refused
from tests.support.processes import Up, run_wye

SETTINGS = """
club_name = "Rings 💍"
notice = "Fridays\\nat 7"
members_only = true
backup_hours = 0.0005
backups_kept = 2
"""


def wye(*arguments, code=0):
    done = run_wye(*arguments)
    assert done.returncode == code and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_a_club_stays_closed_is_backed_up_and_says_how_it_is(tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "wye.toml").write_text(SETTINGS)
    with Up(tmp_path) as server:
        assert refused(server.stranger.get("/v1/matches")) == (401, "members_only")
        code = wye("player", "invite", "--data", data).strip().removeprefix("/#/join/")
        ann = server.person(name="Ann", password="a long secret", invitation=code)
        wye("player", "promote", "ann", "--by", "Ada", "--why", "She runs it", "--data", data)
        entry = ok(ann.get("/v1/admin/log"))["entries"][0]
        assert (entry["operator"], entry["why"], entry["player"]) == ("Ada", "She runs it", ann.id)
        keys, now = ok(ann.get("/v1/keys")), ok(ann.get("/v1/server"))["time"]
        eventually(lambda: (ok(ann.get("/v1/admin/status"))["backup_at"] or 0) > now + 4000, 120)
        assert wye("status", "--quiet", "--data", data) == "" and "All is well" in wye(
            "status", "--data", data
        )

        (data / "keys.json").unlink()
        assert "keys.json is missing" in wye("status", "--data", data, code=1)
        assert "keys.json is missing" in wye("keys", "--data", data, code=1)
        eventually(lambda: "Warning: Records cannot be signed" in server.log.read_text())
        *_, newest = kept = sorted((data / "backups").glob("wye-*"))
        (backup := tmp_path / "saved").write_bytes(newest.read_bytes())
        wye("keys", "--restore", backup, "--data", data)
        assert ok(ann.get("/v1/keys")) == keys and len(kept) == 2
        server.stop()
    assert "not running" in wye("status", "--data", data, code=2)

    wye("restore", backup, "--data", tmp_path / "new/data")
    with Up(tmp_path / "new", club_code="rings") as server:
        assert refused(server.stranger.get("/v1/matches")) == (401, "members_only")
        assert ok(server.stranger.get("/v1/server"))["club_name"] == "Rings 💍"
        ann.http = server.http
        assert ok(ann.get("/v1/me"))["role"] == "admin"
        assert "Only a variable sets club_code" in server.log.read_text()
