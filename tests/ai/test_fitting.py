"""The tools that fit the networks learn from their own games."""

import subprocess
import sys

import msgspec
import pytest

from tests.ai.test_yinsh_kernel import loaded, random_states
from tests.ai.test_yote_levels import position
from wye import ai
from wye.ai import network
from wye.ai.yinsh import kernel_judge as yinsh
from wye.ai.yote import kernel_judge as yote
from wye.ai.yote.levels import position_of
from wye.ai.yspahan import weights as yspahan

pytestmark = pytest.mark.skipif(not all(ai.compiled().values()), reason="fitting needs the compiled kernels")


@pytest.fixture
def fit(tmp_path, pytestconfig):
    def run(game, *words):
        file = tmp_path / "weights.msgpack"
        command = [sys.executable, "-m", f"tools.fit_{game}", *words, "--weights", file]
        subprocess.run(command, check=True, cwd=pytestconfig.rootpath)
        return file

    return run


def test_yinsh_learns_that_rings_taken_are_good(fit, tmp_path):
    weights = network.read(
        fit("yinsh", tmp_path / "games", "--games", "300", "--nodes", "100", "--rounds", "2")
    )
    assert weights.games == len((tmp_path / "games").read_text().splitlines()) == 600
    judge, ahead, behind = yinsh.Judge(yinsh.Network(weights)), [], []
    for state in (state for seed in range(30) for state in random_states(False, seed)):
        if state.phase == "move" and (lead := loaded(state).lead()):
            (ahead if lead > 0 else behind).append(judge.score(loaded(state)))
    assert sum(ahead) / len(ahead) > 50 > -50 > sum(behind) / len(behind)


def test_yote_learns_that_pieces_are_good(fit, tmp_path):
    weights = network.read(fit("yote", "classic", tmp_path / "games", "--games", "400", "--nodes", "1"))
    judge, rows = yote.Judge(yote.Network(weights)), "BB..WW B....W B....W ...... ......"
    behind, ahead = (judge.evaluate(position_of(position(rows, hands))) for hands in ((2, 6), (6, 2)))
    assert ahead > 50 > -50 > behind


def test_yspahan_goes_on_from_the_weights_that_it_is_given(fit):
    shipped = yspahan.read_weights("2")
    file = fit("yspahan", "2", "--start", "2", "--games", "100")
    fitted = msgspec.msgpack.decode(file.read_bytes(), type=yspahan.Weights)
    assert fitted.games > shipped.games and fitted.first != shipped.first
    assert fitted.last == pytest.approx(shipped.last, abs=0.5)
    fitted.network()
