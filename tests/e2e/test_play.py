"""Whole matches against `wye up`."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.people import ME, OPEN, ai, play, refused
from wye import games


@pytest.mark.parametrize(
    ("game", "seats"),
    [("yinsh", [ME, ai()]), ("yote", [ai(), ME]), ("yote", [ME, OPEN]), ("yspahan", [ME, ai(), OPEN, ai()])],
)
def test_a_match_is_played_to_its_end_and_a_spectator_sees_every_event(up, game, seats):
    people = [up.person() for seat in seats if seat["kind"] != "ai"]
    match = people[0].create(game, *seats)

    def watch():
        with up.stranger.follow(match) as stream:
            return [message for _, message in stream]

    with ThreadPoolExecutor() as pool:
        watched = pool.submit(watch)
        for person in people[1:]:
            person.join(match)
        last = play(match, people)
        messages = watched.result(30)
    assert last["status"] == "finished" and messages[-1]["head"] == last["head"]
    events = up.stranger.events(match)
    assert [event["hash"] for message in messages for event in message["events"]] == [
        e["hash"] for e in events
    ]
    state = games.get(game).new(last["options"])
    for event in events:
        state = state.apply(event["action"]) if "action" in event else state
    assert (state.to_act, state.scores, state.winners) == (None, last["scores"], last["winners"])


def test_a_chunked_body_past_the_limit_is_refused(up):
    chunks = iter([b"{}", b" " * 70_000])
    assert refused(up.stranger.post("/v1/players", content=chunks)) == (413, "too_large")
