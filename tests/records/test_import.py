import contextlib
import json
import random
import re
from pathlib import Path

import pytest

from tests.records.matches import KEY, KNOWN, PEOPLE, TABLES, Played, actions_of, finished, forge
from wye import games
from wye.core.refusals import Refusal, TooLarge
from wye.matches.model import events as ev
from wye.matches.model import play, result
from wye.records import export, importers, reading, text
from wye.records.reading import Unreadable
from wye.records.verify import Unsound, verify

BLOCKED = [
    "i11",
    "j11",
    "h11",
    "i10",
    "g11",
    "h10",
    "f10",
    "g10",
    "f9",
    "f8",
    "f9-e9",
    "g10-e8",
    "e9-e10",
    "j11-j10",
    "e10-c8",
    "e8-c6",
    "c8-d8",
    "c6-d7",
    "d8-d9",
    "f8-g9",
    "f10-c7",
    "j10-f6",
    "c7-b7",
]
"""Black can now leave White without a move."""


def imported(source, game=None, **options):
    """Every import must also be a sound record."""
    data = source.encode() if isinstance(source, str) else source
    record = json.loads(export.pretty(export.export(importers.read(data, game, options).steps(), {})))
    verify(record)
    return record


def result_of(record):
    ending = next(event for event in record["events"] if event["type"] == "ended")
    return {field: ending[field] for field in ("status", "reason", "scores", "winners")}


def won_yinsh(blitz=False):
    records = (Played("yinsh", seed=seed, options={"blitz": blitz}).play().record() for seed in range(99))
    return next(record for record in records if result_of(record)["reason"] == "rings")


YINSH = won_yinsh()


def moves_of(record):
    return [(event["seat"], event["action"]) for event in record["events"] if event["type"] == "acted"]


def sgf(commands, header="SU[Yinsh]"):
    nodes = "".join(f"; P{player}[{n} {command}]\n" for n, (player, command) in enumerate(commands))
    return f' (;\nGM[24] VV[2]\n{header}\nP0[id "Zoë"]\nP1[id "Björn"]\n{nodes};\nP0[time 0:01:07 ]\n)\n'


def commands_for(moves, done=False):
    yield 0, "Start White"
    for seat, action in moves:
        colour, points = "wb"[seat], [f"{p[0].upper()} {p[1:]}" for p in action.lstrip("x").split("-")]
        if action.startswith("x"):
            yield seat, f"remove {colour}{'r' * (len(points) == 1)} {' '.join(reversed(points))}"
        elif len(points) == 1:
            yield seat, f"place {colour}r  {points[0]}"
        elif seat:
            yield seat, f"move {' '.join(points)}"
        else:
            yield from [(seat, f"place w  {points[0]}"), (seat, f"drop board  {points[1]}")]
        if done:
            yield seat, "Done "


def numbered(moves):
    turns, last = [], None
    for seat, action in moves:
        if seat != last:
            turns.append(f"{len(turns) + 1}.{action}")
        else:
            turns[-1] += action if re.fullmatch(r"x\w+", action) else f";{action}"
        last = seat
    return "\n".join(" ".join(turns[at : at + 2]) for at in range(0, len(turns), 2)) + "\n"


def exported_text(played):
    return text.write(played.steps, KNOWN)


SAMPLES = {
    "sgf of 2005": sgf(commands_for(moves_of(YINSH))),
    "sgf with done": sgf(commands_for(moves_of(YINSH), done=True), "SU[yinsh]RE[Won \\[1\\] (a; b)]CM[0,1]"),
    "notation": "White: Zoë\nBlack: Björn\n" + numbered(moves_of(YINSH)),
    "list": "# a comment\nSeat 0: Zoë\nSeat 1: Björn\n" + "\n".join(actions_of(YINSH)),
    "text": text.write(importers.read(json.dumps(YINSH).encode()).steps(), {}),
    "record": json.dumps(YINSH, ensure_ascii=False, indent=1),
}
SAVED_AS = {
    "as it is": str.encode,
    "bom": lambda source: source.encode("utf-8-sig"),
    "crlf": lambda source: source.replace("\n", "\r\n").encode(),
    "cr": lambda source: source.replace("\n", "\r").encode(),
    "utf-16": lambda source: source.encode("utf-16"),
    "utf-16 with no bom": lambda source: source.encode("utf-16-be"),
    "latin-1": lambda source: source.encode("latin-1"),
    "blank lines": lambda source: ("\n \n" + source.replace("\n", " \t\n\n")).encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_each_format_gives_the_same_record_however_it_was_saved(sample, saved_as):
    record = imported(SAVED_AS[saved_as](SAMPLES[sample]))
    assert actions_of(record) == actions_of(YINSH)
    assert result_of(record) == result_of(YINSH)
    assert record["names"] == ["Zoë", "Björn"]
    assert record == imported(SAMPLES["list"])


@pytest.mark.parametrize("case", [str.upper, str.lower])
@pytest.mark.parametrize("sample", [name for name in SAMPLES if name != "record"])
def test_letter_case_is_forgiven(sample, case):
    assert actions_of(imported(case(SAMPLES[sample]))) == actions_of(YINSH)


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_a_record_verifies_however_it_was_saved(saved_as):
    for style in ({"sort_keys": True, "ensure_ascii": False}, {"indent": "\t"}):
        (document,) = reading.documents(reading.decode(SAVED_AS[saved_as](json.dumps(YINSH, **style))))
        assert verify(document, [KEY.public_key]).match.head == YINSH["head"]


def test_an_import_is_marked_private_and_never_rated():
    verdict = verify(imported(SAMPLES["notation"]))
    assert verdict.record.imported
    assert verdict.match.setup.private
    assert result.why_unrated(verdict.match) == "imported"
    assert any("it is imported" in finding for finding in verdict.unproved)
    with pytest.raises(Unsound, match="not signed"):
        verify(imported(SAMPLES["notation"]), [KEY.public_key])


def test_an_import_cannot_pass_for_a_rated_match_or_another_result():
    for index, edit in [(0, {"rated": True}), (-1, {"winners": []}), (5, {"at": 1})]:
        record = imported(SAMPLES["list"]) | {"signature": "", "exported_at": 1}
        record["events"][index] |= edit
        with pytest.raises(Unsound) as caught:
            verify(forge(record))
        assert caught.value.event == record["events"][index]["version"]


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_a_plain_list_of_any_game_is_read_and_its_rules_are_found(game, seats):
    played = finished(game, seats)
    actions = actions_of(played)
    for source in (" ".join(actions), ",\n".join(actions), json.dumps(actions)):
        record = imported(source)
        assert (record["game"], len(record["names"])) == (game, seats)
        assert (actions_of(record), result_of(record)) == (actions, result_of(played))


@pytest.mark.parametrize("title", ["Yoté", "YOTE\u0301"])
def test_a_games_title_does_for_its_name(title):
    as_json = json.dumps({"game": title, "actions": ["c3"]})
    records = [imported("c3", title), imported(f"Game: {title}\nc3", "yote"), imported(as_json)]
    assert records == [imported("c3", "yote")] * 3


def test_options_come_from_the_file_or_the_caller():
    blitz = won_yinsh(blitz=True)
    actions = actions_of(blitz)
    for record in (
        imported(sgf(commands_for(moves_of(blitz)), "SU[Yinsh-Blitz]")),
        imported("Game: YINSH  # a short one\nOptions: blitz=true\n" + " ".join(actions)),
        imported(json.dumps({"game": "yinsh", "options": {"preset": "blitz"}, "actions": actions})),
        imported(" ".join(actions), "yinsh", blitz=True),
    ):
        assert result_of(record) == result_of(blitz)
    assert result_of(imported(" ".join(actions)))["reason"] == "unfinished"


def test_the_text_export_comes_back_with_its_result_however_the_match_went():
    reasons = set()
    for seed in range(150):
        game, seats = TABLES[seed % len(TABLES)]
        clock = [None, ev.Clock(60, 2), ev.Clock(days=1)][seed % 3]
        played = Played(game, seats, seed=seed, clock=clock, ai=int(seed % 4 == 0)).stir(60)
        original = (played if played.match.ending else played.rule("void")).record()
        for source in (exported_text(played), json.dumps(original)):
            record = imported(source)
            assert actions_of(record) == actions_of(original)
            if played.match.status == "finished":
                assert result_of(record) == result_of(original)
            reasons.add(result_of(record)["reason"])
    assert reasons >= {"resignation", "timeout", "idle", "agreement", "unfinished"}


def test_the_text_export_shows_moves_times_and_rulings():
    played = Played("yinsh")
    for action, ms in [("e3", 2500), ("a5", 10_000)]:
        played.wait(ms).append(*play.take_action(played.match, action))
    lines = exported_text(played.rule("add_time", 0, 60_000).command(play.resign, PEOPLE[0].id)).splitlines()
    words = [" ".join(line.split()) for line in lines]
    assert words[3:6] == ["Seat 0: Zoë", "Seat 1: Björn", "Clock: 300 seconds, and 3 more each turn"]
    assert words[10:13] == [
        "0 0:00:02.5 0 e3 0:05:00.5 # places a ring on e3",
        "1 0:00:12.5 1 a5 0:04:53.0 # places a ring on a5",
        '# 0:00:12.5 Ruling by Opérateur: add 0:01:00.0 for seat 0. Reason: a "fair" cause',
    ]
    assert words[-1] == "Result: resignation; won by seat 1; scores 0-0"


def test_hidden_cards_stay_out_of_the_text_and_cannot_be_imported():
    played = Played("yspahan", 3, seed=3).play(60)
    assert set(re.findall(r"card:\S+", exported_text(played))) == {"card:?"}
    for source in (exported_text(played), json.dumps(played.record())):
        with pytest.raises(Unreadable, match="still hidden"):
            imported(source)


PLACED = list(commands_for(moves_of(YINSH)[:10]))


@pytest.mark.parametrize(
    ("commands", "actions"),
    [
        ([(0, "pick wr"), (0, "drop wr"), (0, "place wr E 5")], ["e5"]),
        ([(0, "place wr E 5"), (0, "place wr E 6"), (0, "Done"), (1, "place br E 5")], ["e6", "e5"]),
        ([(0, "place wr E 5"), (0, "pick board E 5"), (0, "drop board E 7")], ["e7"]),
    ],
)
def test_second_thoughts_while_placing_leave_no_trace(commands, actions):
    assert actions_of(imported(sgf(commands))) == actions


@pytest.mark.parametrize("named", ["F 9", "G 9"])
def test_a_move_can_be_taken_back_whichever_point_the_pick_names(named):
    placed = list(commands_for((ply % 2, action) for ply, action in enumerate(BLOCKED[:10])))
    again = [(0, "place w F 9"), (0, "drop board G 9"), (0, f"pick board {named}"), (0, "drop board E 9")]
    assert actions_of(imported(sgf(placed + again))) == BLOCKED[:11]


def test_a_forced_pass_may_be_left_out():
    state = games.get("yinsh").new()
    for action in BLOCKED:
        state = state.apply(action)
    block = next(one for one in state.legal_actions() if state.apply(one).legal_actions() == ["pass"])
    after = state.apply(block).apply("pass").legal_actions()[0]
    moves = [*((ply % 2, action) for ply, action in enumerate([*BLOCKED, block])), (1, after)]
    assert actions_of(imported(sgf(commands_for(moves)))) == [*BLOCKED, block, "pass", after]


@pytest.mark.parametrize("seat", [0, 1])
def test_either_player_can_resign_at_any_time(seat):
    record = imported(sgf([*PLACED, (seat, "Resign "), (seat, "Done ")]))
    assert result_of(record) == {
        "status": "finished",
        "reason": "resignation",
        "scores": [0, 0],
        "winners": [1 - seat],
    }


def test_whoever_starts_takes_the_first_seat():
    record = imported(sgf([(1, "Start Black"), (1, "place br E 5"), (0, "place wr E 6")]))
    assert (record["names"], moves_of(record)) == (["Björn", "Zoë"], [(0, "e5"), (1, "e6")])


def test_the_examples_in_the_docs_are_read():
    page = (Path(__file__).parents[2] / "docs" / "importing.md").read_text(encoding="utf-8")
    listed, turns = (imported(source) for source in re.findall(r"```\n((?:Game|1\.).*?)```", page, re.DOTALL))
    assert (listed["names"], result_of(listed)["winners"]) == (["Awa", "Moussa"], [0])
    assert actions_of(turns)[-2:] == ["g8", "h7-g7"]


def test_a_name_is_one_short_line_of_text():
    source = sgf(PLACED).replace("Zoë", "<b>\n\u202e\x85" + "z" * 100)
    assert imported(source)["names"][0] == "<b> " + "z" * 58


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (sgf([(0, "place wr E 5"), (1, "place br E 5")]), 7, "e5 holds a ring"),
        (sgf([(1, "place br E 5")]), 6, "seat 0 is to act, not seat 1"),
        (sgf([(0, "place wr E 5"), (1, "place wr E 6")]), 7, "the other player's pieces"),
        (sgf([(0, "edit")]), 6, "'0 edit' is unknown"),
        (sgf([(0, "drop board E 5")]), 6, "out of place"),
        (sgf([(0, "resign"), (1, "place br E 5")]), 7, "already over"),
        (sgf(PLACED, "SU[yinsh-6]"), 3, "Yinsh or Yinsh-blitz"),
        (sgf(PLACED).replace("GM[24]", "GM[1]"), 2, "not YINSH"),
        (sgf(PLACED).replace("; P1[2", "(; P1[2"), 8, "variation"),
        (sgf(PLACED).removesuffix(")\n"), 18, "stops before"),
        (sgf(PLACED) * 2, 20, "one at a time"),
        ("1.e3 2.a5\n4.b5", 2, "turn 3 should come next"),
        ("Game: yinsh\n\ne3 z9", 3, "no point 'z9'"),
        ("Dear diary,", 1, "no game begins like this"),
        ("Options: blitz\ne5", 1, "written like players=3"),
        ('[\n"e7",\n"e7"\n]', 3, "e7 holds a ring"),
        ('[\n"e7",\n', 3, "not JSON"),
        ('{"actions": [], "actions": []}', 1, "given twice"),
        ("[1, 2]", 1, "list of actions"),
        ("PK\x03\x04", 1, "not text"),
        (SAMPLES["text"].replace("\n    3 ", "\n#"), 14, "ply 3 should come next"),
        (SAMPLES["text"].partition("\n    3 ")[0], 12, "stops before its `Result:`"),
        (SAMPLES["text"].replace("scores ", "scores 1"), SAMPLES["text"].count("\n"), "another result"),
        ("c3 d4", None, "fit yinsh and yote"),
        ("\nGame: chess\ne4", 2, "no game 'chess'"),
        ('{"actions": ["e4"],\n"game": "chess"}', 2, "no game 'chess'"),
        ("[" + "1" * 5000 + "]", 1, "a number is far too long"),
        ("Game: yinsh\nOptions: fast=true\ne4", 2, "no option 'fast'"),
        (" \n", None, "empty"),
        ("# nothing", None, "no actions"),
        (SAMPLES["record"].replace('"seat": 1', '"seat": 0'), None, "not sound: event 2"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_anything_else_gets_the_line_and_the_cause(source, line, cause):
    with pytest.raises(Unreadable) as caught:
        imported(source)
    assert cause in str(caught.value)
    assert caught.value.line == line


def test_a_file_past_five_megabytes_is_refused():
    assert actions_of(imported("e7".ljust(reading.MAX_BYTES))) == ["e7"]
    with pytest.raises(TooLarge):
        imported("e7".ljust(reading.MAX_BYTES + 1))


ABSURD = {
    "": ["[", '{"a":', "(", "\na", "e5 ", "1", "[]"],
    "(": [";", "a", "a[]", " "],
    "(a[": ["\\"],
    "(P0[": ["e 5 "],
    "[": ["1"],
    "Wye match\n0 ": ["0:"],
}


@pytest.mark.parametrize(("start", "unit"), [(start, unit) for start in ABSURD for unit in ABSURD[start]])
def test_an_absurd_file_is_refused_without_running_away(start, unit):
    with pytest.raises(Unreadable):
        imported(start + unit * (5_000_000 // len(unit)))


def test_json_that_is_nested_too_deeply_is_refused():
    with pytest.raises(Unreadable, match="nested"):
        reading.documents("[" * 50 + "]" * 50)


def mangled(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 6])):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice(
            [
                b"",
                bytes([rng.randrange(256)]),
                bytes([rng.choice(b'0123456789[](){};:"\\\n -.x#')]),
                data[other : other + rng.randrange(40)],
                rng.choice([b"\\ud800", b"9" * 5000, b"1e999", b"null", b"resign", "²İ".encode()]),
            ]
        )
        data[at : at + rng.choice([0, 1, 1, 30])] = piece
    return bytes(data)


@pytest.mark.parametrize("sample", [*SAMPLES, "json", "yspahan"])
def test_a_mangled_file_gives_a_sound_record_or_a_message(sample):
    source = {
        **SAMPLES,
        "json": json.dumps({"game": "yinsh", "options": {"blitz": False}, "actions": actions_of(YINSH)[:9]}),
        "yspahan": exported_text(Played("yspahan", 3, seed=3).play(40).rule("void")),
    }[sample]
    rng, refused = random.Random(sample), 0
    for _ in range(250):
        data = mangled(source.encode(), rng)
        try:
            imported(data)
        except Refusal as refusal:
            assert refusal.detail.isprintable()
            assert len(refusal.detail) < 400
            refused += 1
        with contextlib.suppress(Unreadable, Unsound):
            for document in reading.documents(reading.decode(data)):
                assert verify(document).match.head == YINSH["head"]
    assert refused > 50


@pytest.mark.parametrize(
    "name", ["Zoë", "Дмитрий", "李白", "مهدی", "ÀÉÎÕÜßÆ", "§¶¤±", "Œuvre €", "a\u200bb", "\x81"]
)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32-be", "cp1252", "latin-1"]
)
def test_a_short_file_is_decoded_exactly(name, encoding):
    source = f"White: {name}\ne3"
    data = source.encode(encoding, "replace")
    assert reading.decode(data) == data.decode(encoding)
