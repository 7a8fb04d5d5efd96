import copy
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.records.matches import KEY, OTHER_KEY, PEOPLE, TABLES, Played, finished, forge
from wye.matches.model import chance, play, seating, timing
from wye.matches.model import events as ev
from wye.matches.model.match import walk
from wye.matches.model.result import abort, finish
from wye.records.reading import Unreadable
from wye.records.verify import Unsound, verify

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)
ZOE, BJORN, ANA, _ = (person.id for person in PEOPLE)


def refusal(record, **more):
    with pytest.raises(Unsound) as caught:
        verify(record, **more)
    return caught.value


def places_of(record, kind):
    return [index for index, event in enumerate(record["events"]) if event["type"] == kind]


def short_records():
    """Over and in play, with every part that a record can have."""
    played = Played("yspahan", 3, seed=3).play(60).rule("add_time", 1, 5000).wait(9000, outage=8000)
    in_play = played.record()
    over = played.rule("void").record()
    assert places_of(in_play, "dealt")
    drawn = Played("yinsh").play(14).command(play.offer_draw, ZOE).command(play.offer_draw, BJORN).record()
    return [json.dumps(record) for record in (in_play, over, drawn)]


records = st.sampled_from(short_records()).map(json.loads)


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_a_whole_match_is_sound(game, seats):
    record = finished(game, seats)
    verdict = verify(record, [KEY.public_key], [record["events"][9]["hash"]])
    assert verdict.match.status == "finished"
    assert verdict.match.head == record["head"]
    assert any("up to event 10" in finding for finding in verdict.proved)


def test_whatever_the_domain_appends_is_sound():
    seen = set()
    for seed in range(250):
        game, seats = TABLES[seed % len(TABLES)]
        clock = [None, ev.Clock(60, 2), ev.Clock(days=1)][seed % 3]
        played = Played(game, seats, seed=seed, clock=clock, ai=int(seed % 7 == 0), fill=seed % 2)
        for _ in range(2):
            record = played.stir(40).record()
            assert verify(record).match.head == played.match.head
        seen |= {event.get("ruling") or event.get("reason") or event["type"] for event in record["events"]}
    assert seen >= {
        *(
            "joined",
            "left",
            "rolled",
            "dealt",
            "draw_offered",
            "draw_declined",
            "credited",
            "add_time",
            "pause",
        ),
        *(
            "resume",
            "void",
            "resignation",
            "timeout",
            "idle",
            "agreement",
            "no_first_move",
            "cancelled",
            "expired",
        ),
    }


def test_a_declined_invitation_is_sound():
    played = Played("yote", fill=False)
    created = played.match.setup
    seats = [created.seats[0], ev.Seat("invite", BJORN)]
    events = seating.create(created.match, created.secret, seating.make_terms("yote", {}, None, False), seats)
    played.steps = walk(None, events, played.now)
    assert verify(played.command(seating.leave, BJORN).record()).match.ending.reason == "declined"


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_public_record_of_a_match_in_play_is_sound_and_hides_the_cards(seats):
    played = Played("yspahan", seats, seed=seats)
    while not played.play(35).match.ending:
        record = played.record()
        verdict = verify(record)
        assert played.match.secret not in json.dumps(record)
        assert all(event["action"] == "card:?" and "salt" not in event for event in dealt(record))
    assert len(dealt(record)) > 5
    assert any("not yet revealed" in finding for finding in verdict.unproved)


def dealt(record):
    return [record["events"][index] for index in places_of(record, "dealt")]


def test_the_verdict_says_what_was_not_proved():
    record = finished("yspahan", 3)
    bare, full = verify(record), verify(record, [KEY.public_key], [record["head"]])
    assert {"--key", "--head"} <= set(" ".join(bare.unproved).split())
    assert not {"--key", "--head"} & set(" ".join(full.unproved).split())
    assert "Who typed each action." in full.unproved
    assert any("follow from the committed secret" in finding for finding in full.proved)


def leaves(value):
    """Each value that holds no others, as its container and its key there."""
    for key in value if isinstance(value, dict) else range(len(value)):
        if isinstance(value[key], dict | list) and value[key]:
            yield from leaves(value[key])
        else:
            yield value, key


anything = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=5), st.just([]), st.just({})
)


def change(data, value):
    holder, key = data.draw(st.sampled_from(list(leaves(value))))
    old = holder[key]
    how = data.draw(st.sampled_from(["nudge", "nudge", "replace", "drop", "add"]))
    if how == "drop":
        del holder[key]
    elif how == "add" and isinstance(holder, dict):
        holder[data.draw(st.sampled_from(["text", "prev", "secret", "salt", "nonce", "x"]))] = data.draw(
            anything
        )
    elif how == "nudge" and isinstance(old, str):
        holder[key] = old[:-1] + ("1" if old.endswith("0") else "0")
    else:
        holder[key] = old + 1 if how == "nudge" and type(old) is int else data.draw(anything)


@settings(seeded, max_examples=200)
@given(records, st.data())
def test_any_change_to_an_event_names_that_event(record, data):
    kinds = sorted({event["type"] for event in record["events"]})
    index = data.draw(st.sampled_from(places_of(record, data.draw(st.sampled_from(kinds)))))
    before = json.dumps(record)
    change(data, record["events"][index])
    assume(json.dumps(record) != before)
    assert refusal(record).event == index + 1


@seeded
@given(records, st.data())
def test_any_change_to_the_summary_fails(record, data):
    events, before = record.pop("events"), json.dumps(record)
    change(data, record)
    assume(json.dumps(record) != before)
    with pytest.raises((Unsound, Unreadable)):
        verify({**record, "events": events})


@seeded
@given(records, st.sampled_from(["remove", "insert", "swap", "truncate"]), st.data())
def test_removal_insertion_reordering_and_truncation_name_the_first_bad_event(record, how, data):
    events = record["events"]
    index, other = sorted(data.draw(st.sets(st.integers(0, len(events) - 1), min_size=2, max_size=2)))
    if how == "remove":
        del events[(index := other)]
    elif how == "insert":
        events.insert(index := other + 1, copy.deepcopy(events[other]))
    elif how == "swap":
        events[index], events[other] = events[other], events[index]
    else:
        del events[index:]
    if data.draw(st.booleans()):
        for version, event in enumerate(events, 1):
            event["version"] = version
    assert refusal(record).event == index + 1


@settings(seeded, max_examples=40)
@given(st.data())
def test_a_forger_with_the_key_cannot_choose_a_roll(data):
    record = finished("yspahan", 3)
    index = data.draw(st.sampled_from(places_of(record, "rolled")))
    _, white, *yellow = record["events"][index]["action"].split(":")
    dice = "".join(sorted(data.draw(st.text("123456", min_size=len(white), max_size=len(white)))))
    assume(dice != white)
    record["events"][index]["action"] = ":".join(["roll", dice, *yellow])
    error = refusal(forge(record), trusted=[KEY.public_key])
    assert error.event == index + 1
    assert "does not follow from the secret" in str(error)


def test_a_forger_with_the_key_cannot_choose_a_card_a_nonce_or_the_secret():
    record = finished("yspahan", 3)
    card = dealt(record)[0]
    card["action"] = "card:gold" if card["action"] != "card:gold" else "card:camels"
    card["seal"] = chance.seal(card["salt"], card["action"])
    assert refusal(forge(record)).event == card["version"]

    record = finished("yspahan", 3)
    roll = places_of(record, "rolled")[0]
    record["events"][roll - 1]["nonce"] = "other"
    assert refusal(forge(record)).event == roll + 1

    record = finished("yspahan", 3)
    record["events"][-1]["secret"] = "1" * 64
    assert refusal(forge(record)).event == record["count"]
    record["events"][0]["commitment"] = chance.commitment("1" * 64)
    assert refusal(forge(record)).event == roll + 1


@settings(seeded, max_examples=30)
@given(st.integers(0, 29), st.integers(1, 10), st.integers(0, 10**6))
def test_a_forger_who_plays_the_match_again_is_caught_by_a_kept_head(fork, later, seed):
    honest, forged = Played("yinsh").play(fork), Played("yinsh").play(fork)
    early, kept = honest.match.head, honest.play(later).match.head
    forged.rng.seed(seed)
    record = forged.play(later + 5).record()
    assume(forged.steps[len(honest.steps) - 1].after.head != kept)
    verify(record, [KEY.public_key], [early])
    assert "not in the chain" in str(refusal(record, trusted=[KEY.public_key], heads=[early, kept]))


@seeded
@given(records, st.data())
def test_any_change_before_a_kept_head_is_caught_even_if_all_is_hashed_again(record, data):
    index, later = sorted(data.draw(st.lists(st.integers(0, record["count"] - 1), min_size=2, max_size=2)))
    kept, before = record["events"][later]["hash"], json.dumps(record)
    change(data, record["events"][index])
    assume(isinstance(record["events"][index].get("type"), str))
    assume(
        json.dumps(record := forge(record), sort_keys=True) != json.dumps(json.loads(before), sort_keys=True)
    )
    with pytest.raises((Unsound, Unreadable)):
        verify(record, [KEY.public_key], [kept])


def legal(played):
    return ev.Acted(played.match.ply, played.match.to_act, played.match.state.legal_actions()[0])


def late(played, ms):
    played.now += ms
    return played


def ending(played, reason, winners):
    return finish(played.match, reason, played.match.state.scores, winners)


NEVER_APPENDED = {
    "another seat's action": (lambda p: p.append(ev.Acted(4, 1, legal(p).action)), "seat 0 is to act"),
    "a wrong ply": (lambda p: p.append(ev.Acted(5, 0, legal(p).action)), "`ply` should be 4"),
    "a bad nonce": (lambda p: p.append(ev.Acted(4, 0, legal(p).action, "a b")), "a nonce matches"),
    "an action after the flag": (lambda p: late(p, 400_000).append(legal(p)), "time had run out"),
    "an action before the last": (lambda p: late(p, -1).append(legal(p)), "dated before"),
    "an early flag": (lambda p: late(p, 200_000).append(ev.Forfeited(0, "timeout")), "had not run out"),
    "the wrong flag": (lambda p: late(p, 400_000).append(ev.Forfeited(1, "timeout")), "`seat` should be 0"),
    "more credit than time": (lambda p: late(p, 50).append(ev.Credited(0, 51)), "`ms` should be 50"),
    "credit to a stopped clock": (lambda p: late(p, 50).append(ev.Credited(1, 5)), "`seat` should be 0"),
    "a result from nowhere": (lambda p: p.append(ending(p, "rings", [0])), "would not have appended"),
    "a draw without offers": (lambda p: p.append(ending(p, "agreement", [])), "would not have appended"),
    "a void without a ruling": (lambda p: p.append(abort(p.match, "void")), "would not have appended"),
    "the wrong winner": (
        lambda p: p.append(ev.Forfeited(0, "resignation"), ending(p, "resignation", [0])),
        "`winners` should be [1]",
    ),
    "an ending that comes later": (
        lambda p: late(p.append(ev.Forfeited(0, "resignation")), 1).append(ending(p, "resignation", [1])),
        "has another time",
    ),
    "play while paused": (lambda p: p.rule("pause").append(legal(p)), "paused"),
    "play after the end": (
        lambda p: p.command(play.resign, ZOE).append(ev.Acted(4, 0, p.match.state.legal_actions()[0])),
        "not in play",
    ),
    "a second void": (lambda p: p.rule("void").append(ev.Ruled("void", "a", "b")), "does not count"),
    "a ruling with no reason": (lambda p: p.append(ev.Ruled("pause", "a", "")), "`why`"),
    "a join in play": (lambda p: p.append(ev.Joined(1, ANA)), "seats can no longer change"),
    "a second start": (lambda p: p.append(ev.Started()), "would not have appended"),
    "declining no offer": (lambda p: p.append(ev.DrawDeclined(0)), "would not have appended"),
    "a seat that is not there": (lambda p: p.append(ev.DrawOffered(-1)), "no player has seat -1"),
    "a roll in a game without dice": (lambda p: p.append(ev.Rolled(4, legal(p).action)), "would not have"),
}


@pytest.mark.parametrize("case", NEVER_APPENDED)
def test_an_event_that_the_server_could_not_have_appended_is_refused(case):
    mischief, cause = NEVER_APPENDED[case]
    played = mischief(Played("yinsh").play(4))
    error = refusal(played.record())
    assert error.event == played.match.version
    assert cause in str(error)


def test_a_flag_falls_at_the_very_millisecond():
    played = Played("yinsh").play(4)
    played.now = timing.deadline(played.match) - 1
    verify(copy.deepcopy(played).append(legal(played)).record())
    assert refusal(late(played, 1).append(legal(played)).record()).event == played.match.version


def test_a_match_ends_at_the_limit_on_its_length_and_nowhere_else(monkeypatch):
    longer = Played("yspahan", 3).play(40).record()
    with monkeypatch.context() as patch:
        patch.setattr(play, "MAX_PLIES", 20)
        stopped = Played("yspahan", 3).play().record()
        assert verify(stopped).match.ending.reason == "too_long"
        assert refusal(longer).event == stopped["count"]
    assert refusal(stopped).event == stopped["count"]


def test_an_illegal_action_is_refused_with_its_rule():
    record = finished("yinsh")
    record["events"][4]["action"] = record["events"][3]["action"]
    error = refusal(forge(record))
    assert error.event == 5
    assert "must be placed on an empty point" in str(error)


def test_an_ai_sends_no_nonce():
    played = Played("yote", ai=1).play(1)
    assert "`nonce` should be null" in str(
        refusal(played.append(ev.Acted(1, 1, legal(played).action, "n")).record())
    )


def test_a_public_record_cannot_show_a_card_that_no_draw_could_have_given():
    played = Played("yspahan", 3)
    while not any(action.startswith("take:") for action in played.match.state.legal_actions()):
        played.play(1)
    record = played.play(1).record()
    index = max(places_of(record, "acted"))
    record["events"][index:] = [record["events"][index] | {"action": "play:gold"}]
    assert refusal(forge(record)).event == index + 1


@pytest.mark.parametrize("game", ["yinsh", "yspahan"])
def test_a_forger_cannot_stop_in_the_middle_of_a_command(game):
    record = finished(game)
    cut = (places_of(record, "rolled") or places_of(record, "ended"))[0]
    del record["events"][cut:]
    assert refusal(forge(record)).event == cut + 1


@pytest.mark.parametrize(
    "edit",
    [
        {"options": {}},
        {"options": {"blitz": 1}},
        {"rules": 0},
        {"match": "no id"},
        {"commitment": "none"},
        {"secret": "0" * 64},
        {"rated": False},
        {"imported": True},
        {"clock": {"initial": 60, "days": 1}},
        {"clock": {}},
        {"clock": {"initial": 60}},
        {"seats": [{"kind": "invite", "player": ZOE, "guest": True}, {"kind": "open"}]},
        {"seats": [{"kind": "open"}]},
        {"seats": [{"kind": "player", "player": ZOE}] * 2},
        {"seats": [{"kind": "player"}, {"kind": "open"}]},
        {"seats": [{"kind": "ai", "level": 9}, {"kind": "open"}]},
        {"seats": [{"kind": "open", "name": "Zoë"}, {"kind": "open"}]},
    ],
    ids=str,
)
def test_a_match_that_the_server_could_not_have_created_is_refused(edit):
    record = Played("yinsh", fill=False).record()
    record["events"][0] |= edit
    assert refusal(forge(record)).event == 1


def test_only_the_key_that_is_given_will_do():
    record = forge(finished("yinsh"), OTHER_KEY)
    verify(record)
    assert "not the one given" in str(refusal(record, trusted=[KEY.public_key]))
    for field in ("signature", "public_key", "exported_at"):
        del record[field]
    assert "not signed" in str(refusal(record))


def test_what_a_newer_wye_wrote_is_unreadable_and_not_unsound():
    newer_rules = finished("yinsh")
    newer_rules["events"][0]["rules"] = 99
    for record in (forge(newer_rules), finished("yinsh") | {"format": "wye-record-99"}):
        with pytest.raises(Unreadable, match="newer"):
            verify(record)
