import multiprocessing
import stat

import pytest

from tests.records.matches import Played
from wye.records.keys import BadKeyFile, KeyFile
from wye.records.verify import verify


def test_old_records_verify_after_a_rotation(tmp_path):
    keys, played = KeyFile(tmp_path / "keys.json"), Played("yote").play(5)
    first = keys.signing_key()
    old = played.record(first)
    second = KeyFile(tmp_path / "keys.json").rotate()
    new = played.record(keys.signing_key())

    published = [key.public_key for key in keys.published()]
    assert published == [second.public_key, first.public_key]
    assert [verify(record, published).record.public_key for record in (new, old)] == published
    assert first.private_key not in (tmp_path / "keys.json").read_text()
    assert stat.S_IMODE((tmp_path / "keys.json").stat().st_mode) == 0o600


def use_first(path, barrier, results):
    barrier.wait()
    results.put(KeyFile(path).signing_key().id)


def test_processes_that_race_to_make_the_file_share_one_key(tmp_path):
    context = multiprocessing.get_context("fork")
    barrier, results = context.Barrier(8), context.Queue()
    racers = [
        context.Process(target=use_first, args=(tmp_path / "new/keys", barrier, results)) for _ in range(8)
    ]
    for racer in racers:
        racer.start()
    used = {results.get(timeout=30) for _ in racers}
    for racer in racers:
        racer.join()
    assert [key.id for key in KeyFile(tmp_path / "new/keys").published()] == list(used)


@pytest.mark.parametrize(
    "damage", [lambda text: text[:40], lambda text: "", lambda text: text.replace("private", "x")]
)
def test_a_damaged_file_is_reported_and_never_replaced(tmp_path, damage):
    path = tmp_path / "keys.json"
    KeyFile(path).signing_key()
    path.write_text(damaged := damage(path.read_text()))
    for use in (KeyFile.signing_key, KeyFile.rotate):
        with pytest.raises(BadKeyFile, match="damaged"):
            use(KeyFile(path))
    assert path.read_text() == damaged
