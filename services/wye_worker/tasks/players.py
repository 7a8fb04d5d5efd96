"""Looking after the players' indexes."""

from wye.players.completion import NameCompletion
from wye_worker.jobs import Send, loop


@loop("archive", 60)
def index_names(names: NameCompletion, send: Send) -> None:
    names.adopt_older_names()
