"""The AI's worker where its children are spawned and not forked, as on macOS."""

import sys

from tests.support.people import ME, ai, eventually
from tests.support.processes import Process, StoreServer, descendants, environment
from tests.support.site import Site
from wye.core.settings import Settings
from wye_cli.valkey import DURABLE
from wye_worker.app import make_celery
from wye_worker.jobs import sender
from wye_worker.tasks.matches import read_outbox

SPAWNING = """
import billiard
from wye_cli.main import main

if __name__ == "__main__":
    billiard.set_start_method("spawn")
    main(["serve", "worker", "--role", "think"])
"""


def test_a_spawned_child_finds_its_tasks_and_plays(tmp_path):
    (script := tmp_path / "spawning.py").write_text(SPAWNING)
    with StoreServer(tmp_path, *DURABLE) as store:
        site = Site(store.client, store.client)
        site.send = sender(make_celery(Settings(store_url=store.url)))
        settings = environment(store_url=store.url, ai_processes=1)
        with Process([sys.executable, script], tmp_path / "worker.log", env=settings) as worker:
            view = site.person().create("yote", ai(), ME)
            site.run_loop(read_outbox)
            eventually(lambda: site.stranger.view(view)["ply"] == 1, 120)
            assert any("spawn_main" in command for command in descendants(worker.pid).values())
