"""The Berger tables of a round robin. Players are numbered from 0, and the first of a pair moves first."""


def count_rounds(players: int, double: bool) -> int:
    return (players - 1 + players % 2) * (2 if double else 1)


def pairs(players: int, number: int, double: bool) -> list[tuple[int, int]]:
    """Return the pairs of a round, counted from 1. In an odd field, the one paired with `players` rests."""
    last = count_rounds(players, False)
    cycle, turn = divmod(number - 1, last)
    if double and not cycle and last > 1 and turn >= last - 2:
        # The first cycle's last two rounds change places, or somebody would move first three times running.
        turn = 2 * last - 3 - turn
    top = turn * (last + 1) // 2 % last
    found = [(last, top) if turn % 2 else (top, last)]
    found += [((top + step) % last, (top - step) % last) for step in range(1, (last + 1) // 2)]
    return [(second, first) for first, second in found] if cycle else found
