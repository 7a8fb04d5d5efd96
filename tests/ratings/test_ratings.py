import pytest

from tests.support.people import ME, ai, ok, play, refused, start
from wye.core.clock import DAY
from wye.matches.model import events as ev
from wye.ratings import model as rating


def win(site, winner, loser, seed=0, game="yote", **more):
    view = play(start(game, winner, loser, rated=True, **more), [winner, loser], actions=8, seed=seed)
    return loser.resign(view)


def ratings(person):
    return {f"{one['game']}:{one['preset']}": one for one in ok(person.get("/v1/me"))["ratings"]}


def leaders(site, game="yote", **more):
    return ok(site.stranger.get(f"/v1/leaderboards/{game}", **more))


def void(site, view):
    site.writer.executor.intervene(view["id"], lambda _: [ev.Ruled("void", "operator", "a test")])


def test_a_first_meeting_is_rated_exactly_once(real_site):
    ann, bo = real_site.members(2)
    view = win(real_site, ann, bo)
    gain, loss = (seat["rating_change"] for seat in view["seats"])
    assert view["rated"] and gain == -loss > 0
    real_site.relay()
    for task in [*real_site.tasks] * 2:
        real_site.run(*task)
    mine = ratings(ann)["yote:default"]
    assert (mine["rating"], mine["matches"], mine["provisional"]) == (1500 + gain, 1, True)
    assert [(one["rank"], one["id"]) for one in leaders(real_site)["players"]] == [(1, ann.id), (2, bo.id)]


def test_what_does_not_count_says_why(site):
    ann, bo = site.members(2)
    win(site, ann, bo)
    before = ratings(ann)
    unrated = {
        "repeat": win(site, ann, bo),
        "early": bo.resign(start("yote", ann, bo, rated=True)),
        "options": win(site, ann, bo, options={"jump_own": True}),
        "guest": win(site, ann, site.person()),
        "ai": ann.resign(ann.create("yote", ME, ai(), rated=True)),
        "casual": bo.resign(start("yote", ann, bo)),
    }
    site.work()
    for reason, view in unrated.items():
        for seen in (view, ann.view(view)):
            assert (seen["rated"], seen["unrated_reason"]) == (False, reason) and seen["unrated_detail"]
    assert ratings(ann) == before


def test_each_preset_is_a_pool_of_its_own(site):
    ann, bo = site.members(2)
    win(site, ann, bo, game="yinsh", options={"blitz": True})
    win(site, bo, ann, options={"preset": "classic"})
    assert ratings(ann).keys() == {"yinsh:blitz", "yote:classic"}
    assert leaders(site, preset="classic")["players"][0]["id"] == bo.id and not leaders(site)["players"]
    assert refused(ann.get("/v1/leaderboards/yote", preset="blitz"))[0] == 422


def test_a_table_of_four_is_rated_by_finishing_place(site):
    people = site.members(4)
    view = play(start("yspahan", *people, rated=True), people)
    by_place = sorted(range(4), key=view["places"].__getitem__)
    changes = [view["seats"][seat]["rating_change"] for seat in by_place]
    # The dice are not seeded, and shared places can make two changes equal.
    assert changes == sorted(changes, reverse=True) and changes[0] > 0 > changes[-1]


def test_a_rating_is_established_after_a_dozen_even_matches_or_so():
    standing, matches = rating.Standing(), 0
    whole = rating.Weighing((0, 0), ((0, 1000), (1000, 0)))
    while standing.provisional:
        standing, matches = rating.rate([standing, standing], [1, 1], whole)[0], matches + 1
    assert 8 <= matches <= 16


def test_a_void_refunds_its_change_and_later_matches_stand(site):
    ann, bo = site.members(2)
    first, second = win(site, ann, bo), win(site, ann, bo, seed=1)
    void(site, first)
    site.work()
    mine = ratings(ann)["yote:default"]
    assert mine["matches"] == 1 and mine["rating"] == pytest.approx(
        1500 + second["seats"][0]["rating_change"], abs=1
    )
    page = ok(ann.get(f"/v1/players/{ann.id}/ratings/yote", limit=2))
    rest = ok(ann.get(f"/v1/players/{ann.id}/ratings/yote", cursor=page["next"]))
    told = [(one["match"], one["refund"]) for one in page["history"] + rest["history"]]
    assert told == [(first["id"], True), (second["id"], False), (first["id"], False)] and rest["next"] is None


def test_a_slow_worker_cannot_rate_a_match_that_was_voided(site, monkeypatch):
    ann, bo = site.members(2)
    monkeypatch.setattr(site.writer.ratings, "consume", lambda _: None)
    view = win(site, ann, bo)
    stale = site.writer.log.load(view["id"])
    void(site, view)
    site.work()
    site.worker.ratings.consume(stale)
    assert ratings(ann) == {}


def test_rebuilt_ratings_equal_live_ones(real_site):
    people = real_site.members(3)
    views = [win(real_site, people[seed % 3], people[seed % 3 - 1], seed) for seed in range(7)]
    void(real_site, views[2])
    real_site.work()
    live, pool = (
        (leaders(real_site), [*map(ratings, people)]),
        real_site.worker.ratings.pools["yote:default"].ledger,
    )
    assert pool.audit() == []
    real_site.store.hset(
        pool.key("standings"), people[0].id, real_site.store.hget(pool.key("standings"), people[1].id)
    )
    real_site.store.zadd(pool.key("board"), {"intruder": 1})
    assert len(pool.repair()) == 2
    real_site.wipe("wye:{pool:*}:standings", "wye:{pool:*}:facts", "wye:{pool:*}:board")
    real_site.worker.ratings.consume(real_site.worker.log.load(views[0]["id"]))
    assert (leaders(real_site), [*map(ratings, people)]) == live


def test_a_leaderboard_is_paged_and_leaves_out_the_banned(site):
    people = site.members(4)
    for seed, (winner, loser) in enumerate([(0, 1), (2, 3), (0, 2)]):
        win(site, people[winner], people[loser], seed)
    site.writer.accounts.set_banned(people[0].id, True)
    first = leaders(site, limit=2)
    second = leaders(site, limit=2, cursor=first["next"])
    assert [one["rank"] for one in first["players"] + second["players"]] == [1, 2, 3] and second[
        "next"
    ] is None


def test_a_rating_history_does_not_give_away_a_private_match(site):
    ann, bo = site.members(2)
    view, path = win(site, ann, bo, private=True), f"/v1/players/{ann.id}/ratings/yote"
    assert [ok(one.get(path))["history"][0]["match"] for one in (ann, site.stranger)] == [view["id"], None]


def test_a_series_of_thrown_matches_earns_little_and_leaves_both_provisional(site):
    ann, bo = site.members(2)
    for seed in range(30):
        bo.resign(play(start("yinsh", ann, bo, rated=True), [ann, bo], actions=4, seed=seed))
    mine = ratings(ann)["yinsh:default"]
    assert mine["matches"] == 30 and 1500 < mine["rating"] < 1550 and mine["provisional"]
    site.work()
    assert list(site.worker.ratings.audit()) == []


def test_a_leaderboard_leaves_out_the_absent_and_can_part_people_from_bots(site):
    ann, bo, cy = site.members(3)
    win(site, ann, bo)
    site.clock.advance(91 * DAY)

    def listed(**more):
        return {one["id"] for one in leaders(site, **more)["players"]}

    assert listed() == {ann.id, bo.id}, "a pool that rests keeps its leaders"
    ok(cy.post("/v1/me/bot"))
    win(site, bo, cy)
    assert (listed(), listed(inactive=True)) == ({bo.id, cy.id}, {ann.id, bo.id, cy.id})
    assert (listed(who="people"), listed(who="bots")) == ({bo.id}, {cy.id})
