"""Two hundred players queue at once through two command processes and two workers. One worker is killed."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.support.people import eventually, ok
from tests.support.processes import Service, StoreServer, Worker
from tests.support.site import Parts
from wye_cli.valkey import DURABLE

QUEUES = [{"game": "yinsh", "clock": {"days": 1}}, {"game": "yote", "clock": {"days": 1}}]


def test_each_of_200_players_ends_in_exactly_one_match(tmp_path):
    with StoreServer(tmp_path, *DURABLE) as store, ExitStack() as stack, ThreadPoolExecutor(50) as pool:
        apis = [stack.enter_context(Service("command", tmp_path, store_url=store.url)) for _ in "ab"]
        workers = [stack.enter_context(Worker("tend", tmp_path, store_url=store.url)) for _ in "ab"]
        parts = Parts.connect(store_url=store.url)
        for api in apis:
            api.ready()
        eventually(lambda: sum(client["cmd"] == "brpop" for client in store.client.client_list()) == 2, 90)
        people = list(pool.map(lambda number: apis[number % 2].person(), range(200)))
        asked = [
            pool.submit(lambda one=one, n=n: ok(one.post("/v1/tickets", QUEUES[n % 4 // 2])))
            for n, one in enumerate(people)
        ]
        eventually(lambda: store.client.hlen("wye:{lobby}:closed") > 20, 90)
        workers[0].kill()
        tickets = [(one.id, future.result()["id"]) for future, one in zip(asked, people, strict=True)]
        eventually(lambda: all(parts.lobby.state(*ticket).status == "matched" for ticket in tickets), 120)
        matches = {match_id: parts.log.load(match_id) for match_id in parts.log.match_ids()}
        assert Counter(player for match in matches.values() for player in match.players) == {
            one.id: 1 for one in people
        }
        assert all(
            player in matches[parts.lobby.state(player, ticket).match].players for player, ticket in tickets
        )
        assert parts.lobby.audit() == []
