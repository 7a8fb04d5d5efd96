"""`wye verify` on a tournament's record, alone and with its matches'."""

import copy
import json

import pytest
from click.testing import CliRunner

from tests.records.matches import KEY, forge
from tests.support.people import ok
from tests.support.site import Site, fake_redis, files_in
from tests.tournaments.cup import VOID, Cup
from tests.tournaments.simulation import Simulation
from wye.matches.model import chain
from wye.tournaments.model import events as ev
from wye.tournaments.model.tournament import evolve
from wye.tournaments.records import export, verify
from wye_cli.main import main


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A Swiss with a correction and a void: its record before the void, and all the records after it."""
    site = Site(fake_redis(), fake_redis(), **files_in(tmp_path_factory.mktemp("cup")))
    cup = Cup(site, players=5, rounds=3).start().play_out()
    first, second = cup.view()["rounds"][0]["matches"]
    ok(cup.tell("corrections", {"match": first, "places": [1, 1], "why": "They agreed a draw"}))
    earlier = cup.record()
    site.writer.matches.rule(second, VOID)
    site.organise()
    return earlier, list(map(json.loads, site.stranger.get(f"{cup.path}/records").text.splitlines()))


@pytest.fixture
def check(tmp_path):
    def run(*files, options=()):
        paths = [tmp_path / f"{number}.json" for number in range(len(files))]
        for path, records in zip(paths, files, strict=True):
            path.write_text("\n".join(map(json.dumps, records)))
        done = CliRunner().invoke(main, ["verify", *map(str, paths), *options], catch_exceptions=False)
        return done.exit_code, done.output

    return run


def rewritten(record, change):
    """What a dishonest server could make: changed events, with hashes and standings to fit."""
    events = copy.deepcopy(record["events"])
    change(events)
    head = chain.GENESIS
    for version, event in enumerate(events, 1):
        event["version"] = version
        event["hash"] = head = chain.link(head, event)
    try:
        log = verify.matches.unchain(events, ev.Event)[0]
        return json.loads(
            export.pretty(export.export(evolve(None, log), log, {}, KEY, record["exported_at"]))
        )
    except (KeyError, IndexError):
        return record | {"events": events}


def nth(events, kind, number=0):
    return [event for event in events if event["type"] == kind][number]


def test_a_record_alone_gives_the_standings_and_says_what_it_leaves_open(played, check):
    record = played[1][0]
    code, output = check(
        [record], options=["--key", record["public_key"], "--head", record["events"][3]["hash"]]
    )
    proved, unproved = output.split("Not proved:")
    assert code == 0 and all(row["name"] in proved for row in record["standings"])
    assert "6 of the 6 counted results" in unproved and "They agreed a draw" in unproved
    assert check([record], options=["--key", KEY.public_key])[0] == 1
    assert check([record], options=["--head", "1" * 64])[0] == 1
    assert check([record | {"format": "wye-tournament-2"}])[0] == 2


def test_it_is_checked_against_its_matches_in_any_order_and_any_files(played, check):
    record, *matches = played[1]
    assert {one["format"] for one in matches} == {"wye-record-3"}
    for files in ([[record, *matches]], [matches, [record]], [[record], *([one] for one in matches)]):
        code, output = check(*files)
        assert code == 0 and "All 6 counted results agree" in output
    assert "2 of the 6 counted results agree" in check([record], matches[:2])[1]


def test_a_void_that_came_after_the_export_is_pointed_out(played, check):
    code, output = check([played[0]], played[1][1:])
    assert code == 0 and "Download the tournament's record again" in output


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record["standings"][0].update(points="9"), "line 1 of the standings"),
        (lambda record: record["standings"].reverse(), "line 1 of the standings"),
        (lambda record: record["standings"].pop(), "line 5 of the standings"),
        (lambda record: record["standings"][0].update(name="Somebody else"), "signature"),
        (lambda record: nth(record["events"], "scored")["places"].reverse(), "its hash"),
        (lambda record: record["events"].pop(), "`count`"),
        (lambda record: record["events"].clear(), "event 1"),
        (lambda record: record.pop("signature"), "malformed"),
    ],
)
def test_an_edited_record_is_not_sound(played, check, change, cause):
    change(record := copy.deepcopy(played[1][0]))
    code, output = check([record])
    assert code == 1 and cause in output


@pytest.mark.parametrize(
    "change",
    [
        lambda events: events.insert(9, dict(events[8])),
        lambda events: events.remove(nth(events, "scored")),
        lambda events: events.remove(nth(events, "joined")),
        lambda events: nth(events, "scored").update(places=[1, 2, 3]),
        lambda events: nth(events, "scored").update(no_shows=[7]),
        lambda events: nth(events, "paired").pop("byes"),
        lambda events: nth(events, "paired")["byes"].append(nth(events, "paired")["tables"][0]["players"][0]),
        lambda events: nth(events, "started").update(rounds=2),
        lambda events: nth(events, "corrected").update(why="\x1b[2J"),
        lambda events: events[0]["terms"].update(pause_seconds=600),
        lambda events: events[0]["terms"].update(options={"players": 9}),
    ],
)
def test_a_rewritten_history_that_breaks_a_rule_is_not_sound(played, check, change):
    code, output = check([rewritten(played[1][0], change)])
    assert code == 1 and output.startswith("NOT SOUND: event") and "\x1b" not in output


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda events: nth(events, "scored", 5)["places"].reverse(), "did not end with the result"),
        (lambda events: nth(events, "scored", 5).update(head="b" * 64), "does not have the head"),
        (lambda events: events[0]["terms"]["clock"].update(initial=60), "other terms"),
    ],
)
def test_only_the_matches_records_show_up_a_false_result(played, check, change, cause):
    record, *matches = played[1]
    false = rewritten(record, change)
    assert check([false])[0] == 0
    code, output = check([false], matches)
    assert code == 1 and cause in output


def test_a_match_that_is_left_out_or_is_not_the_tournaments_is_shown_up(played, check):
    record, *matches = played[1]

    def drop_the_last_round(events):
        del events[events.index(nth(events, "paired", 2)) :]

    shortened = rewritten(record | {"exported_at": record["exported_at"] + 60_000}, drop_the_last_round)
    assert "leaves it out" in check([shortened], matches)[1]
    other = copy.deepcopy(matches[-1])
    other["events"][0]["fixture"]["tournament"] = "a" * 16
    assert "not a match of this tournament" in check([record], [forge(other)])[1]


@pytest.mark.slow
def test_the_record_of_the_largest_arena_can_be_verified(tmp_path):
    cup = Simulation("arena", 2000)
    cup.wait(1000)
    for _ in cup.rounds():
        cup.now += 1000
    (file := tmp_path / "arena.json").write_bytes(
        export.pretty(export.export(cup.state, cup.log, {}, KEY, 0))
    )
    done = CliRunner().invoke(main, ["verify", str(file)])
    assert (len(cup.state.boards), done.exit_code) == (20_000, 0) and file.stat().st_size > 5 << 20
