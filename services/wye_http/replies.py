"""Replies that both a command and a query give."""

import msgspec

from wye.ai.analysis import Analysis
from wye.domain.player import Player
from wye.store.advice import Job
from wye.store.backend import Backend
from wye_http.api.advice import Hint, Review
from wye_http.api.players import Profile
from wye_http.api.ratings import Rating


def profile(backend: Backend, player: Player) -> Profile:
    standings = {} if player.guest else backend.ratings.standings(player.id)
    ratings = []
    for pool, one in standings.items():
        game, preset = pool.split(":")
        ratings.append(Rating(game, preset, one.rating, one.deviation, one.provisional, one.matches))
    return Profile(
        player.id, player.name, player.guest, player.bot, player.banned, player.created_at, ratings
    )


def hint(backend: Backend, job: Job) -> Hint:
    # The question is dropped after the answer is stored, so it must be looked for first.
    asked, found = backend.advice.is_asked(job), backend.advice.found(job)
    if found:
        return Hint("done", job.ply, **msgspec.json.decode(found))
    return Hint("pending" if asked else "none", job.ply)


def review(backend: Backend, job: Job) -> Review:
    asked, found = backend.advice.is_asked(job), backend.advice.found(job)
    if found:
        return Review("done", msgspec.json.decode(found, type=Analysis))
    return Review("pending" if asked else "none")
