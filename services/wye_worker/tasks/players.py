"""Looking after the index of names, and who is online."""

from wye.players.completion import NameCompletion
from wye.players.online import Online
from wye_worker.jobs import Send, loop


@loop("archive", 60)
def index_names(names: NameCompletion, send: Send) -> None:
    names.adopt_older_names()


@loop("tend", 1)
def track_presence(online: Online, send: Send) -> None:
    online.keep_track()
