import contextlib

from tests.support.people import eventually, ok, start
from wye_http import sse


def test_a_move_is_encoded_once_for_all_its_spectators(real_site, monkeypatch):
    ann, bo, fan = real_site.people(3)
    view, frames, frame = start("yote", ann, bo), [], sse.frame
    real_site.work()
    with contextlib.ExitStack() as stack:
        viewers = [ann, fan, *[real_site.stranger] * 20]
        streams = [stack.enter_context(viewer.follow(view)) for viewer in viewers]
        assert all(next(stream)[0] == view["version"] for stream in streams)
        eventually(real_site.store.pubsub_shardchannels)
        monkeypatch.setattr(sse, "frame", lambda data, **more: frames.append(data.you) or frame(data, **more))
        # After the first move, nobody has anything left to catch up on.
        for player, action in ((ann, "c3"), (bo, "d3")):
            frames.clear()
            view = ok(player.act(view, action))
            assert all(next(stream)[1]["head"] == view["head"] for stream in streams)
    assert frames == [0, None]
