"""Speed of the YINSH kernels: python -m tests.benchmarks.yinsh_speed [PEER]

PEER is a program to time in turn with ours. It is run as `PEER perft DEPTH ACTION...` and as
`PEER playouts GAMES`, and prints its count and the CPU seconds that it took.
"""

import statistics
import subprocess
import sys
import time

from tests.games import yinsh_positions as named
from wye import games
from wye.ai import yinsh
from wye.ai.yinsh import kernel_board

ROUNDS = 3
PLAYOUTS = 20_000


def position(name):
    return named.play(games.get("yinsh").new(), named.ACTIONS[name])


def perft(name):
    start = kernel_board.Position()
    start.load(position(name))
    return kernel_board.perft(start, len(named.PERFT[name]))


def compare(label, work, peer):
    rates = {}
    for _ in range(ROUNDS):
        started = time.process_time()
        count = work()
        rates.setdefault("Wye", []).append(count / (time.process_time() - started))
        if peer:
            counted, seconds = subprocess.run(peer, capture_output=True, check=True).stdout.split()
            rates.setdefault("peer" if int(counted) == count else f"peer (counts {int(counted)})", []).append(
                int(counted) / float(seconds)
            )
    for who, measured in rates.items():
        print(
            f"{label:14} {who:5} {statistics.median(measured):12,.0f} a CPU-second "
            f"(median of {ROUNDS}; {min(measured):,.0f} to {max(measured):,.0f})"
        )


def main(peer):
    if not yinsh.COMPILED:
        sys.exit("The kernels are not compiled: python setup.py build_ext --inplace")
    for name, counts in named.PERFT.items():
        question = ["perft", str(len(counts)), *named.ACTIONS[name].split()]
        compare(f"perft {name}", lambda name=name: perft(name), peer and peer + question)
    compare(
        "playouts",
        lambda: sum(kernel_board.playouts(position("empty"), PLAYOUTS, 1)),
        peer and [*peer, "playouts", str(PLAYOUTS)],
    )
    compare("search nodes", lambda: yinsh.search(position("opening"), 8, None, 1).nodes, None)


if __name__ == "__main__":
    main(sys.argv[1:])
