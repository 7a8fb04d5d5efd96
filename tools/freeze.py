"""Freeze what this release writes, so that every later one is tested on it.

    python -m tools.freeze

Plays a few matches and tournaments on a `wye up` of its own, and keeps their records, the data folder and a
backup in tests/frozen/VERSION. Run it once for each release that changes a format. Keys and passwords are
throwaways.
"""

import contextlib
import hashlib
import json
import sqlite3
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from tests.support.people import ME, OPEN, ai, eventually, invite, ok, play, start
from tests.support.processes import Up, run_wye
from wye import __version__
from wye.matches.model import chain, chance
from wye.records.keys import Key

FROZEN = Path(__file__).parent.parent / "tests" / "frozen"
PASSWORD = "frozen for the tests"
CLOCK = {"initial": 600, "increment": 5}

View = dict[str, Any]


def main() -> None:
    target = FROZEN / __version__
    if target.exists():
        sys.exit(f"{target} exists, and what is frozen is never made again. Raise the version first.")
    (target / "records").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, Up(Path(scratch), archive_after=0) as up:
        people = [up.person(name=name, password=PASSWORD) for name in ("Zoë", "Björn")] + [up.person()]
        matches = play_matches(up, people)
        cups = play_tournaments(up, people)
        matches |= {f"tournament-{number}": {"id": one} for number, one in enumerate(boards_of(up, cups), 1)}
        eventually(lambda: not any(up.server().xlen(key) for key in up.server().scan_iter("wye:*:outbox")))
        over = [match["id"] for match in matches.values() if up.stranger.view(match)["end_reason"]]
        eventually(lambda: not any(up.server().keys(f"*:log:{match_id}") for match_id in over))
        for index, (name, match) in enumerate(matches.items()):
            if index == 1:
                wye(up, "keys", "--rotate")
            record = up.stranger.get(f"/v1/matches/{match['id']}/record")
            (target / "records" / f"{name}.json").write_bytes(record.content)
        text = up.stranger.get(f"/v1/matches/{matches['yspahan']['id']}/record", format="text")
        (target / "records" / "yspahan.txt").write_bytes(text.content)
        (target / "tournaments").mkdir()
        for name, path in cups.items():
            (target / "tournaments" / f"{name}.json").write_bytes(up.stranger.get(f"{path}/record").content)
        write(target / "keys.json", ok(up.stranger.get("/v1/keys")))
        expected = {
            "people": [{**ok(one.get("/v1/me")), "token": one.token} for one in people],
            "password": PASSWORD,
            "matches": {name: essentials(up.stranger.view(match)) for name, match in matches.items()},
            "tournaments": {name: standings(ok(up.stranger.get(path))) for name, path in cups.items()},
        }
        write(target / "expected.json", expected)
        wye(up, "backup", str(target / "backup.wye"))
        keep_folder(up, target / "data.tar.gz")
    if not (FROZEN / "vectors.json").exists():
        write(FROZEN / "vectors.json", vectors(json.loads((target / "records" / "yspahan.json").read_text())))


def play_matches(up: Any, people: list[Any]) -> dict[str, View]:
    zoe, bjorn, guest = people
    matches = {
        "yinsh": play(start("yinsh", zoe, bjorn, clock=CLOCK, rated=True), people[:2]),
        "yote": play(start("yote", bjorn, guest, options={"preset": "classic"}), people[1:]),
        "yspahan": play_with_nonces(start("yspahan", *people, clock={"days": 3}), people, 10_000),
        "yspahan-in-play": play_with_nonces(start("yspahan", zoe, bjorn, clock=CLOCK), people[:2], 150),
        "against-ai": zoe.resign(play(zoe.create("yote", ME, ai()), [zoe], 6)),
        "open-table": guest.create("yinsh", ME, OPEN),
        "declined": ok(bjorn.command(zoe.create("yote", ME, invite(bjorn), private=True), "leave")),
        "imported": ok(guest.request("POST", "/v1/imports", content="White: Ana\n1.e3 2.a5 3.b5 resign")),
        "joiner": ok(zoe.request("POST", "/v1/imports", content="White: A\u200cna\n1.e3 2.a5 resign")),
        "drawn": play(start("yote", zoe, bjorn, rated=True), people[:2], 12),
        "voided": play(start("yinsh", bjorn, zoe, clock=CLOCK, rated=True), people[:2], 12),
        "wider-caravanserai": play(start("yspahan", *people, options={"preset": "long"}), people, 200),
        "takebacks": play(start("yote", zoe, bjorn, clock=CLOCK, takebacks=True), people[:2], 4),
    }
    ok(zoe.command(matches["takebacks"], "takeback"))
    ok(bjorn.delete(f"/v1/matches/{matches['takebacks']['id']}/takeback"))
    for person in (bjorn, zoe):
        ok(person.command(matches["takebacks"], "takeback"))
    zoe.resign(play(matches["takebacks"], people[:2], 3, seed=1))
    ok(zoe.command(matches["drawn"], "draw"))
    ok(bjorn.delete(f"/v1/matches/{matches['drawn']['id']}/draw"))
    for person in (bjorn, zoe):
        ok(person.command(matches["drawn"], "draw"))
    *_, ticket = (
        ok(person.post("/v1/tickets", {"game": "yote", "clock": {"days": 3}})) for person in people[:2]
    )
    matches["paired"] = {"id": eventually(lambda: ok(bjorn.get(f"/v1/tickets/{ticket['id']}"))["match"])}
    ok(guest.post("/v1/tickets", {"game": "yinsh", "clock": {"days": 1}}))
    analysis = f"/v1/matches/{matches['imported']['id']}/analysis"
    eventually(lambda: ok(guest.post(analysis))["status"] == "done", 120)
    ruled = (matches["voided"]["id"], "--by", "Opérateur", "--why", 'A "test" of rulings')
    for ruling in (["pause"], ["add-time", "--seat", "0", "--seconds", "30"], ["resume"]):
        wye(up, "rule", *ruling, *ruled)
    zoe.resign(matches["voided"])
    wye(up, "rule", "void", *ruled)
    matches["awarded"] = play(start("yinsh", zoe, bjorn, rated=True), people[:2], 10, seed=3)
    for places in ("1,2", "2,1"):
        wye(
            up,
            "rule",
            "award",
            matches["awarded"]["id"],
            "--places",
            places,
            "--by",
            "Ada",
            "--why",
            "A test",
        )
    wye(up, "player", "promote", bjorn.id, "--by", "Ada")
    ok(bjorn.post("/v1/admin/invitations", {"why": "A test"}))
    ok(bjorn.post("/v1/me/tokens", {"name": "a bot", "play_only": True}))
    ok(guest.post("/v1/reports", {"player": zoe.id, "match": matches["yspahan"]["id"], "reason": "other"}))
    ok(guest.post("/v1/me/blocks", {"player": zoe.id, "chat_only": True}))
    ok(guest.post("/v1/me/preferences", {"invitations": "accounts", "show_online": False}))
    ok(guest.post("/v1/me/alerts", {"kinds": ["turn"]}))
    resumed = {"match": matches["yspahan"]["id"], "ply": 100}
    matches["played-on"] = bjorn.join(guest.create("yspahan", ME, OPEN, ai(), start=resumed))
    guest.resign(play(matches["played-on"], people[1:], 10))
    bjorn.resign(matches["played-on"])
    puzzle = ok(zoe.get("/v1/puzzles/next", game="yote"))["puzzle"]
    ok(zoe.post(f"/v1/puzzles/{puzzle['id']}/attempts", {"give_up": True}))
    up.stop()
    up.start()  # The clocks that were running get a credit.
    eventually(lambda: zoe.events(matches["yspahan-in-play"])[-1]["type"] == "credited")
    leaver = up.person()
    deserted = matches["walkout"] = play(start("yote", leaver, guest, clock=CLOCK), [leaver, guest], 2)
    eventually(lambda: guest.command(deserted, "claim").is_success, 200)
    return matches


def play_tournaments(up: Any, people: list[Any]) -> dict[str, str]:
    """Return the paths of a finished Swiss, a cancelled arena, and a round robin that is still in play."""
    zoe, bjorn, guest = people
    by_id = {person.id: person for person in people}

    def begin(name: str, **terms: object) -> str:
        made = ok(zoe.post("/v1/tournaments", {"name": name, "clock": CLOCK, "pause_seconds": 0} | terms))
        path = f"/v1/tournaments/{made['id']}"
        if made["check_in"]:
            ok(zoe.post(f"{path}/join"))
            ok(zoe.post(f"{path}/open-check-in"))
            ok(zoe.post(f"{path}/check-in"))
        for person in people:
            ok(person.post(f"{path}/join"))
        ok(zoe.post(f"{path}/start"))
        return path

    def match_of(path: str, number: int) -> View:
        [match_id] = eventually(lambda: ok(zoe.get(path))["rounds"][number - 1 :])[0]["matches"]
        eventually(lambda: zoe.get(f"/v1/matches/{match_id}").is_success)
        view: View = zoe.view({"id": match_id})
        return view

    swiss = begin("Zoë's cup", game="yote", format="swiss", rounds=2, check_in=True, first_move_seconds=3)
    no_show, second = match_of(swiss, 1), match_of(swiss, 2)
    by_id[second["seats"][0]["player"]].resign(second)
    eventually(lambda: ok(zoe.get(swiss))["status"] == "finished")
    ok(zoe.post(f"{swiss}/corrections", {"match": no_show["id"], "places": [1, 1], "why": "Both were late."}))
    wye(up, "rule", "void", second["id"], "--why", "A test")
    eventually(lambda: ok(zoe.get(swiss))["rounds"][1]["boards"][0]["status"] == "void")

    arena = begin("Caravan", game="yspahan", format="arena", pause_seconds=600)
    table = match_of(arena, 1)
    for person in (guest, bjorn):
        person.resign(table)
    eventually(lambda: ok(zoe.get(arena))["standings"][0]["points"])
    ok(zoe.delete(f"{arena}/players/{guest.id}"))
    for command in ("pause", "resume", "cancel"):
        ok(zoe.post(f"{arena}/{command}"))

    league = begin("League", game="yinsh", format="round_robin", clock={"days": 3})
    match_of(league, 1)
    return {"swiss": swiss, "arena": arena, "round-robin": league}


def boards_of(up: Any, cups: dict[str, str]) -> list[str]:
    rounds = (one for path in cups.values() for one in ok(up.stranger.get(path))["rounds"])
    return [match_id for one in rounds for match_id in one["matches"]]


def standings(tournament: View) -> View:
    return {field: tournament[field] for field in ("id", "version", "head", "status", "standings", "rounds")}


def play_with_nonces(view: View, people: list[Any], actions: int) -> View:
    for turn in range(actions):
        if view["status"] != "playing":
            break
        person = people[view["to_act"]]
        legal = person.view(view)["legal_actions"]
        view = ok(person.act(view, legal[turn * 7 % len(legal)], nonce=f"n-{turn}"))
    return view


def essentials(view: View) -> View:
    kept = ("id", "version", "head", "ply", "status", "scores", "winners", "end_reason", "board")
    return {field: view[field] for field in kept}


def keep_folder(up: Any, archive: Path) -> None:
    store = up.server()
    for key in store.scan_iter("wye:*:view:*"):
        store.delete(key)  # These lapse within the hour, and no release promises to read another's.
    store.bgrewriteaof()
    eventually(lambda: not store.info()["aof_rewrite_in_progress"] and store.info()["aof_rewrites"])
    up.stop()
    with contextlib.closing(sqlite3.connect(up.data / "archive.sqlite")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with tarfile.open(archive, "w:gz") as tar:
        for name in ("appendonlydir", "archive.sqlite", "keys.json"):
            tar.add(up.data / name, name, filter=unowned)


def unowned(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def vectors(record: dict[str, Any]) -> dict[str, Any]:
    secret, match, nonces = bytes(range(32)).hex(), "abcdefghijklmnop", [chance.NO_NONCES]
    for nonce in (sent := ["a", "Z_9-", "n" * 64]):
        nonces.append(chance.mix_nonce(nonces[-1], nonce))
    draws = []
    # A quarter of all words are refused for the last `n`.
    for ply, (digest, n) in enumerate(zip(nonces, (6, 6, 18, 3 * 2**30), strict=True), 1):
        dice = chance.DerivedDice(secret, match, ply, digest)
        draws.append(
            {"ply": ply, "nonces": digest, "n": n, "results": [dice.randrange(n) for _ in range(12)]}
        )
    salts = {ply: chance.salt(secret, match, ply) for ply in (7, 130)}
    events = record["events"]
    links = [events[0], next(event for event in events if event["type"] == "dealt")]
    links.append(
        {"version": 9, "at": 2**53 - 1, "type": "ruled", "ruling": "void", "by": "Zoë 😀", "why": '"\\/'}
    )
    summary = {field: value for field, value in record.items() if field not in ("events", "signature")}
    key = Key.from_seed(hashlib.sha256(b"vector").digest(), 0)
    summary["public_key"] = key.public_key
    return {
        "chain": [
            {"prev": prev, "event": event | {"hash": chain.link(prev, event)}}
            for prev, event in zip(
                [chain.GENESIS, events[links[1]["version"] - 2]["hash"], "f" * 64], links, strict=True
            )
        ],
        "secret": secret,
        "commitment": chance.commitment(secret),
        "match": match,
        "nonces": [{"nonce": nonce, "after": after} for nonce, after in zip(sent, nonces[1:], strict=True)],
        "randrange": draws,
        "seals": [
            {"ply": ply, "salt": salt, "action": "card:gold", "seal": chance.seal(salt, "card:gold")}
            for ply, salt in salts.items()
        ],
        "signature": {
            "private_key": key.private_key,
            "key_id": key.id,
            "summary": summary,
            "message": chain.canonical(summary).decode(),
            "signature": key.sign(chain.canonical(summary)),
        },
    }


def wye(up: Any, *arguments: str) -> None:
    done = run_wye(*arguments, "--data", up.data)
    assert done.returncode == 0, done.stderr


def write(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
