from wye import games
from wye.domain.refusals import Invalid, NotFound
from wye_http.api import ratings as api
from wye_http.app import serves
from wye_http.call import Call


@serves(api.LEADERBOARD)
def leaderboard(call: Call, game: str) -> api.Leaderboard:
    # A cursor holds how far down the pool the last page read, and how many of those it showed.
    read, shown = map(int, (call.query["cursor"] or "0.0").partition(".")[::2])
    limit = call.query["limit"]
    standings = call.backend.ratings.leaders(_pool(call, game), read, limit + 1)
    known = call.backend.players.find(player for player, _ in standings)
    listed = [(known[player], one) for player, one in standings[:limit] if player in known]
    leaders = [
        api.Leader(rank, player.id, player.name, player.bot, one.rating, one.provisional, one.matches)
        for rank, (player, one) in enumerate((pair for pair in listed if not pair[0].banned), shown + 1)
    ]
    cursor = f"{read + limit}.{shown + len(leaders)}" if len(standings) > limit else None
    return api.Leaderboard(game, call.query["preset"], leaders, cursor)


@serves(api.HISTORY)
def history(call: Call, player_id: str, game: str) -> api.RatingHistory:
    call.backend.players.get(player_id)
    before = int(call.query["cursor"].partition(".")[0]) if call.query["cursor"] else None
    points = call.backend.ratings.history(_pool(call, game), player_id, before, call.query["limit"])
    changes = []
    for point in points:
        old, new = point.change.before, point.change.after
        match_id = None if point.private and call.viewer != player_id else point.match
        changes.append(
            api.RatingChange(
                match_id, point.at, new.rating, new.rating - old.rating, new.provisional, point.refund
            )
        )
    oldest = points[-1].change.after.changes if points else 1
    return api.RatingHistory(changes, f"{oldest}.0" if oldest > 1 else None)


def _pool(call: Call, game: str) -> str:
    if game not in games.names():
        raise NotFound("unknown_game", f"There is no such game. Choose from {', '.join(games.names())}.")
    if call.query["preset"] not in (presets := games.get(game).presets):
        raise Invalid("bad_request", f"preset: Must be one of {', '.join(presets)}.")
    return f"{game}:{call.query['preset']}"
