"""What every game must do, checked on random play. It knows the contract and no game."""

import gzip
import itertools
import json
import pickle
import random
import re
from pathlib import Path

import jsonschema
import pytest

from wye import games
from wye.games import CHANCE, BadOptions, IllegalAction

LONGEST_GAME = 20_000
JUNK = ("", " ", "-", ":", "x", "?", "0", "-1", "a0", "z9", "a1-", "a1-a1", "\0", "é²", "٣", "9" * 5000)


def versions(name):
    """Every version of a game's rules, oldest first."""
    return [games.get(name, version) for version in range(1, games.get(name).rules_version + 1)]


def vectors(name, version=1):
    """Finished games under one rules version, with a digest of the legal actions at each ply."""
    stem = name if version == 1 else f"{name}-{version}"
    with gzip.open(Path(__file__).with_name("vectors") / f"{stem}.jsonl.gz", "rt") as lines:
        return [json.loads(line) for line in lines]


def allows(game, options):
    """A game may refuse values together that it takes one by one."""
    try:
        game.resolve(options)
    except BadOptions:
        return False
    return True


def random_options(game, rng):
    def pick(option):
        if option.choices:
            return rng.choice(option.choices)
        if option.span:
            return rng.randint(*option.span)
        return rng.random() < 0.5 if isinstance(option.default, bool) else option.default

    tries = ({option.name: pick(option) for option in game.option_list} for _ in range(100))
    return next(options for options in tries if allows(game, options))


def option_sets(game):
    """Every allowed combination of switches and choices, with other options at their presets' values."""

    def values(option):
        if isinstance(option.default, bool):
            return False, True
        return option.choices or sorted({game.resolve({"preset": p})[option.name] for p in game.presets})

    names = [option.name for option in game.option_list]
    sets = (dict(zip(names, each, strict=True)) for each in itertools.product(*map(values, game.option_list)))
    return [options for options in sets if allows(game, options)]


def any_action(state, rng):
    return rng.choice(state.legal_actions())


def random_game(game, options, rng, choose=any_action):
    """Each position of a random game with the action played in it, which is None in the last."""
    state = game.new(options)
    for _ in range(LONGEST_GAME):
        if state.to_act is None:
            yield state, None
            return
        action = state.sample_chance(rng) if state.to_act == CHANCE else choose(state, rng)
        yield state, action
        state = state.apply(action)
    pytest.fail(f"the game has not ended after {LONGEST_GAME} actions")


def perft(state, depth):
    """The number of sequences of exactly `depth` actions."""
    legal = state.legal_actions()
    return len(legal) if depth == 1 else sum(perft(state.apply(action), depth - 1) for action in legal)


def accepts(state, action):
    try:
        state.apply(action)
    except IllegalAction as refusal:
        assert 0 < len(str(refusal)) < 300, "a refusal gives a reason, and does not echo a long action"
        return False
    return True


def seats(game, state):
    return range(game.seat_count(state.options))


def snapshot(game, state):
    views = [state.view(viewer) for viewer in (None, *seats(game, state))]
    return json.dumps([views, state.to_act, state.turn, state.scores, state.winners, state.legal_actions()])


def misspellings(action):
    yield from (action.upper(), f" {action}", f"{action}\n", f"{action}1", action[:-1], action[1:])
    yield from (action * 2, f"{action}:", f"{action}:0", action.replace(":", ":0"), action.replace(":", ":+"))
    yield action + "9" * 5000


def check_status(game, state):
    """The seat to act, the legal actions and the result tell one story."""
    legal = state.legal_actions()
    assert games.get(state.game, state.rules_version) is game
    assert legal == sorted(set(legal))
    assert len(state.scores) == len(seats(game, state))
    assert state.turn_seat in (None, *seats(game, state))
    if state.to_act is None:
        assert state.end_reason in game.endings
        assert state.winners == sorted(set(state.winners) & set(seats(game, state)))
    else:
        assert (state.end_reason, state.winners) == (None, [])
    if state.to_act in (None, CHANCE):
        assert (legal, state.forced_action()) == ([], None)
        assert game.has_chance or state.to_act is None
    else:
        assert legal and state.to_act in seats(game, state)
        assert state.turn_seat is not None
        assert state.forced_action() is None or legal == [state.forced_action()]
        with pytest.raises(IllegalAction):
            state.sample_chance(random.Random(0))


def check_turn(before, after):
    assert after.turn >= before.turn
    if after.turn == before.turn and None not in (before.turn_seat, after.turn_seat):
        assert after.turn_seat == before.turn_seat


def check_turns_end(game, options, seed, measure, choose=any_action):
    """In each position of one game, every action either ends the turn or lowers `measure`.

    `measure` maps the spectator's view to a fixed number of counts, compared in order. Such a tuple
    cannot fall for ever, so a turn made of such actions ends.
    """
    rng = random.Random(seed)
    for state, played in random_game(game, options, rng, choose):
        before = measure(state.view(None))
        for action in [played] if state.to_act == CHANCE else state.legal_actions():
            following = state.apply(action)
            if following.turn == state.turn and following.to_act is not None:
                after = measure(following.view(None))
                assert after < before, f"{action} may prolong the turn without end: {before} to {after}"
                assert len(after) == len(before) and min(after) >= 0


def check_apply(state, action, elsewhere, rng):
    """`apply` takes the legal actions and no others, be they junk or legal at another time."""
    assert not any(accepts(state, junk) for junk in JUNK)
    if state.to_act == CHANCE:
        assert not any(accepts(state, other) for other in (f" {action}", f"{action}\n", action.upper()))
        for other in (*misspellings(action), *elsewhere):
            accepts(state, other)  # Some are other outcomes, but nothing else may be raised.
        return
    legal = state.legal_actions()
    for other in (*rng.sample(legal, min(len(legal), 20)), *misspellings(action or "pass"), *elsewhere):
        assert accepts(state, other) == (other in legal), other[:40]


def check_immutable(game, state, action):
    """Neither playing on nor scribbling on what a state hands out changes it."""

    def scribble(value):
        if isinstance(value, dict | list):
            for part in value.values() if isinstance(value, dict) else value:
                scribble(part)
            value.clear()

    before, options = snapshot(game, state), dict(state.options)
    if action is not None:
        assert snapshot(game, state.apply(action)) == snapshot(game, state.apply(action))
    scribble([state.view(None), state.view(0), state.legal_actions(), state.scores, state.winners])
    assert (snapshot(game, state), dict(state.options)) == (before, options)
    assert snapshot(game, pickle.loads(pickle.dumps(state))) == before


def check_view(game, state, viewer, rng):
    """A view is plain JSON, fits the schema, and holds enough to rebuild what its viewer knows."""
    view = state.view(viewer)
    assert game.has_chance or view == state.view(None)
    assert json.loads(json.dumps(view, allow_nan=False)) == view
    jsonschema.Draft202012Validator(game.board_schema).validate(view)
    twin = game.from_view(state.options, json.loads(json.dumps(view)), rng)
    assert twin.view(viewer) == view
    assert twin.view(None) == state.view(None)
    for fact in ("to_act", "turn", "turn_seat", "scores", "winners", "end_reason", "options"):
        assert getattr(twin, fact) == getattr(state, fact), fact
    assert twin.forced_action() == state.forced_action(), "only public information may force an action"


def check_twin_plays_on(game, state, action, rng):
    """A position rebuilt from the view of the seat to act has the same choices, to the same effect."""
    seat = state.to_act
    twin = game.from_view(state.options, state.view(seat), rng)
    assert twin.legal_actions() == state.legal_actions()
    if (after := state.apply(action)).to_act is not None:  # The end of a game may show what was hidden.
        assert twin.apply(action).view(seat) == after.view(seat)


def check_words(game, state, action):
    """An action is masked only while it is private, and can be put in words as anyone sees it."""
    for viewer in (None, *seats(game, state)):
        seen = state.mask(action, viewer)
        if state.private_to is not None:
            assert (seen == action) == (viewer == state.private_to)
        words = state.describe(seen)
        assert words == words.strip() and words[0].islower() and not words.endswith(".")


def check_notes(state, action, after):
    """A game that explains its scores accounts for every point, in the same words to everybody."""
    notes, scores = state.explain_scores(action), state.scores
    assert notes == state.explain_scores(state.mask(action, None))
    for note in notes:
        if gain := re.match(r"Seat (\d) scores (\d+) points? for ", note):
            scores[int(gain[1])] += int(gain[2])
    assert scores == after.scores or type(state).explain_scores is games.State.explain_scores


def check_unmask(game, history, viewer):
    """A game as one viewer saw it can be filled in, so that it replays and looks the same to them."""
    start = history[0][0]
    seen = [state.mask(action, viewer) for state, action in history[:-1]]
    state = start
    for action, expected in zip(game.unmask(start.options, seen), seen, strict=True):
        assert state.mask(action, viewer) == expected
        state = state.apply(action)
    assert state.scores == history[-1][0].scores


def check_random_game(game, options, seed, close_looks=25):
    """Play one game, with the cheap checks at every ply and the dear ones at `close_looks` of them."""
    rng = random.Random(seed)
    history = list(random_game(game, options, rng))
    played = [action for _, action in history[:-1]]
    chosen = {0, len(played), *rng.sample(range(len(played)), min(close_looks, len(played)))}
    viewers = (None, *seats(game, history[0][0]))
    for ply, (state, action) in enumerate(history):
        check_status(game, state)
        if action is not None:
            check_turn(state, history[ply + 1][0])
            check_words(game, state, action)
            check_notes(state, action, history[ply + 1][0])
        if ply in chosen:
            check_apply(state, action, rng.choices(played, k=30), rng)
            check_immutable(game, state, action)
            check_view(game, state, rng.choice(viewers), rng)
            if state.to_act not in (None, CHANCE):
                check_twin_plays_on(game, state, action, rng)
    assert history[-1][0].turn > history[0][0].turn
    for viewer in viewers:
        check_unmask(game, history, viewer)
        check_unmask(game, history[: rng.randint(1, len(history))], viewer)
