"""Uses a server through the first release's client API, and saves records, heads and keys in this folder."""

import random
from pathlib import Path

from wye.client import Client, Refused, View, sample_state

TABLES = {
    "yinsh": ("yinsh", {}),
    "yote": ("yote", {"preset": "classic"}),
    "yspahan": ("yspahan", {"players": 3}),
    "wider-caravanserai": ("yspahan", {"players": 3, "preset": "long"}),
}
PLIES = 30


def play(host, guests, game, options):
    """Play a few turns and resign, as a stream watches. Returns the last view."""
    seats = [{"kind": "me"}, *({"kind": "invite", "player": guest.get_me().id} for guest in guests)]
    match = host.create_match(game, seats, options=options, clock={"initial": 600, "increment": 5})
    for guest in guests:
        assert any(isinstance(news, View) and news.id == match.id for news in guest.follow_me())
        view = guest.join(match)
    players, rng = [host, *guests], random.Random(0)
    stream = host.follow_match(match)
    streamed = [next(stream)]
    while view.ply < PLIES and not view.over:
        player = players[view.to_act]
        view = player.get_match(match, min_version=view.version)
        assert sample_state(view).legal_actions() == view.legal_actions
        view = player.act(view, rng.choice(view.legal_actions))
    for guest in guests:
        view = view if view.over else guest.resign(match)
    streamed += stream
    assert streamed[-1].status == "finished" and streamed[-1].head == view.head
    versions = [event["version"] for one in streamed for event in one.events]
    assert versions == [event["version"] for event in host.list_events(match)]
    assert host.get_match(match, ply=0).ply == 0
    return view


def main():
    host, *guests = Client(), Client(), Client()
    for client in (host, *guests):
        client.sign_up()
    assert {game.name for game in host.list_games()} >= {game for game, _ in TABLES.values()}
    assert host.get_server() and host.get_readiness() and host.get_player(guests[0].get_me().id).guest
    for name, (game, options) in TABLES.items():
        view = play(host, guests[: options.get("players", 2) - 1], game, options)
        Path(f"{name}.json").write_text(host.get_record(view), "utf-8")
        Path(f"{name}.head").write_text(host.head(view))
    Path("key").write_text(host.list_keys()[0].public_key)

    text = host.get_record(view, format="text")
    assert host.import_match(text).ply == view.ply
    assert host.cancel_ticket(host.create_ticket("yinsh", clock={"initial": 777})).status == "cancelled"
    try:
        host.resign(view)
    except Refused as refusal:
        assert refusal.status == 409
    else:
        raise AssertionError("a finished match was resigned")


if __name__ == "__main__":
    main()
