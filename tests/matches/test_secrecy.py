"""Nothing hidden leaks during play."""

import hashlib
import logging
import random
import re
import secrets

import pytest

import wye_api
from tests.support.people import ME, ai, ok, play, start
from wye.ai import choose
from wye.matches.model import chance
from wye.matches.model import events as ev
from wye.matches.model import play as rules
from wye.matches.model.match import walk

OPAQUE = re.compile(r'"[0-9a-f]{64,}"|"(at|\w+_at|time)":\d+|\b[0-9a-f]{64}\b|\d\d:\d\d:\d\d')


def play_until_a_card_can_be_drawn(site, match):
    """Gives the match, and the action with which seat 0 would draw the game's first card."""
    rng = random.Random(1)
    while True:
        outcomes = {action: rules.take_action(match, action) for action in match.state.legal_actions()}
        draws = [action for action, events in outcomes.items() if isinstance(events[-1], ev.Dealt)]
        if draws and match.to_act == 0:
            return match, draws[0]
        steps = walk(match, outcomes[rng.choice([one for one in outcomes if one not in draws])], match.at)
        assert site.writer.log.append(steps)
        match = steps[-1].after


@pytest.fixture
def twins(make_site):
    """Two servers whose one match differs only in the card that seat 0 holds."""
    first, second = make_site(), make_site()
    people = first.people(3)
    view = start("yspahan", *people)
    match, action = play_until_a_card_can_be_drawn(first, first.writer.log.load(view["id"]))
    ok(people[0].get("/v1/me/alerts"))  # This makes the key for push, which the twins then share.
    for key in first.store.scan_iter():
        second.store.restore(key, 0, first.store.dump(key), replace=True)
    acted, dealt = rules.take_action(match, action)
    state = match.state.apply(action)
    cards = sorted({state.sample_chance(random.Random(seed)) for seed in range(200)})
    for site, card in ((first, cards[0]), (second, cards[-1])):
        twin = ev.Dealt(dealt.ply, 0, dealt.masked, chance.seal(dealt.salt, card), card, dealt.salt)
        assert site.writer.log.append(walk(match, [acted, twin], match.at))
        site.work()
    return first, second, people, view, cards


_OF_THE_PROCESS = ("list_keys", "get_lobby")
"""Their replies differ between any two servers."""


def everything_seen(site, person, view):
    person.http, seen = site.http, []
    parts = {"match_id": view["id"], "player_id": view["creator"], "game": view["game"]}
    for endpoint in wye_api.endpoints():
        path = re.sub(r"{(\w+)}", lambda name: parts.get(name[1], "none"), endpoint.path)
        if endpoint.method != "GET" or not path.startswith("/v1/") or endpoint.name in _OF_THE_PROCESS:
            continue
        if "text/event-stream" not in endpoint.media:
            seen.append(person.get(path).text)
        elif person.token or endpoint.auth != "required":
            with person.stream(path) as stream:
                seen.append(str(next(stream)).replace("'", '"').replace(": ", ":"))
    now = person.view(view)
    seen += [person.get(f"/v1/matches/{view['id']}", ply=ply).text for ply in range(now["ply"] + 1)]
    if person.token:
        seen += [person.act(now, action).text for action in ("end", "play:nothing")]
    return [OPAQUE.sub("", text) for text in seen]


def test_twins_look_the_same_to_all_but_the_holder(twins):
    first, second, people, view, _ = twins
    for person in (first.stranger, *people[1:]):
        assert everything_seen(first, person, view) == everything_seen(second, person, view)
    held = []
    for site in (first, second):
        people[0].http = site.http
        held.append(people[0].view(view)["board"])
    assert held[0] != held[1]


def test_no_public_hash_can_be_matched_by_trying_each_card(twins):
    site, _, people, view, cards = twins
    public, own = site.stranger.events(view)[-1], people[0].events(view)[-1]
    assert own["seal"] == chance.seal(own["salt"], own["action"]) and "salt" not in public
    known = ["", *map(str, public.values()), *re.findall("[0-9a-f]{32,}", str(site.stranger.events(view)))]
    guesses = {chance.seal(salt, card) for salt in known for card in cards}
    guesses |= {hashlib.sha256(card.encode()).hexdigest() for card in cards}
    assert public["seal"] not in guesses


def test_the_ai_plays_the_same_in_both_twins(twins):
    *sites, _, view, _ = twins
    states = [site.writer.log.load(view["id"]).state for site in sites]
    while states[0].to_act == 0:
        action = min(set(states[0].legal_actions()) & set(states[1].legal_actions()))
        states = [state.apply(action) for state in states]
    for seed in range(4):
        assert choose(states[0], level=2, seed=seed) == choose(states[1], level=2, seed=seed)


def test_a_planted_secret_shows_nowhere_until_the_end(site, monkeypatch, caplog):
    secret, sent = "c0ffee42" * 8, []
    monkeypatch.setattr(secrets, "token_hex", lambda size: secret if size == 32 else "ab" * size)
    caplog.set_level(logging.DEBUG)
    site.http.event_hooks["response"].append(lambda response: sent.append(str(response.headers)))
    send = site.send
    site.send = lambda *task: (sent.append(str(task)), send(*task))
    ann = site.person()
    view = play(ann.create("yspahan", ME, ai()), [ann], actions=8, between=site.work)
    sent += [*everything_seen(site, site.stranger, view), str(ann.events(view)), str(ann.view(view))]
    sent += [ann.get(f"/v1/matches/{view['id']}/record").text, ann.get("/metrics").text, caplog.text]
    assert "think" in str(sent) and secret[:16] not in str(sent)
    ok(ann.command(view, "resign"))
    first, *_, last = ann.events(view)
    assert last["secret"] == secret and first["commitment"] == chance.commitment(secret)
