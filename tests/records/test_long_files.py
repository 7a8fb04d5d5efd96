"""`wye verify` on files of many records, which it reads a block at a time."""

import contextlib
import gc
import io
import json
import sys
import tracemalloc

import pytest
from click.testing import CliRunner

from tests.records.matches import KEY, Played
from wye.core.refusals import TooLarge
from wye.records import reading, splitting
from wye.records.reading import Unreadable
from wye_cli.main import main

RECORD = Played("yinsh").play(2).record()
LINE = json.dumps(RECORD, ensure_ascii=False) + "\n"
VALUES = [{"name": "Zoë", "n": [-12, 1.5e3, None, False], "text": 'a "b" \\ \u0001'}, {"name": "Œuvre €"}]
LAYOUTS = {
    "lines": "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in VALUES),
    "escaped": "\n \n".join(map(json.dumps, VALUES)),
    "indented": "\n".join(json.dumps(value, indent=2, ensure_ascii=False) for value in VALUES),
    "array": json.dumps(VALUES, indent=1, ensure_ascii=False) + "\n\x1a",
}


def split(data, size=4096):
    return list(splitting.records(data[at : at + size] for at in range(0, len(data), size)))


def verify(data, *arguments):
    return CliRunner().invoke(main, ["verify", "-", *arguments], input=data, catch_exceptions=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_records_are_the_same_wherever_the_blocks_end(layout, encoding):
    data = LAYOUTS[layout].replace("\n", "\r\n").encode(encoding)
    for size in (5, 7, 64):
        assert split(data, size) == VALUES


def test_a_record_may_be_cut_by_a_block_at_any_byte():
    values = [*VALUES, {"name": "李白 🎲"}]
    data = (json.dumps(values[2]) + json.dumps(values, ensure_ascii=False)).encode()
    for at in range(4, len(data)):
        assert list(splitting.records(iter([data[:at], data[at:]]))) == [values[2], values]


def test_files_that_were_joined_with_their_boms_are_read():
    assert split(LINE.encode("utf-8-sig") * 3) == [RECORD] * 3


def test_windows_1252_is_read_when_its_first_accent_comes_late():
    assert split((json.dumps(RECORD) + "\n" * 9000 + LINE).encode("cp1252")) == [RECORD] * 2


@pytest.mark.parametrize(
    ("end", "line", "cause"),
    [
        (LINE[:99], 9, "incomplete"),
        (LINE[:99] + "\n" + LINE, 10, "starts on line 9"),
        ('\n{"a": 1, "a": 2}', 10, "given twice"),
        ("\n\n\x00", 11, "not text"),
    ],
    ids=["cut off", "cut line", "field twice", "binary"],
)
def test_a_fault_far_into_the_file_has_its_line(end, line, cause):
    with pytest.raises(Unreadable, match=cause) as caught:
        split((LINE * 8 + end).replace("\n", "\r\n").encode(), 501)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("source", "cause"),
    [("[{}", "incomplete"), ("[{},", "incomplete"), ("[{} {}]", "not JSON"), ("[{}] {}", "more after")],
)
def test_a_broken_array_is_refused(source, cause):
    with pytest.raises(Unreadable, match=cause):
        split(source.encode())


def test_the_size_limit_is_on_one_record():
    largest = b"{" + b" " * (reading.MAX_BYTES - 2) + b"}\n"
    assert split(largest * 2, 2**20) == [{}, {}]
    for too_large in (b"{ " + largest[1:], b'"' + b"a" * 3 * reading.MAX_BYTES):
        with pytest.raises(TooLarge, match="line 2: the record is larger"):
            split(b"{}\n" + too_large, 2**20)


def test_each_record_gets_a_line_and_the_check_goes_on_after_a_bad_one():
    result = verify(LINE + LINE.replace("Zoë", "Eve") + LINE, "--key", KEY.public_key)
    starts = [line.partition(":")[0] for line in result.stdout.splitlines()]
    assert starts == ["Record 1 is sound", "Record 2 is NOT SOUND", "Record 3 is sound", "NOT SOUND"]
    assert (result.exit_code, result.stderr) == (1, "")
    assert result.stdout.endswith("1 of 3 records failed.\n")


def test_the_check_stops_at_a_record_that_cannot_be_judged():
    result = verify(LINE * 2 + "{}\n" + LINE)
    assert (result.exit_code, result.stdout.count("is sound")) == (2, 2)
    assert "record 3: this is not a Wye record" in result.stderr


def test_an_array_of_one_record_gets_the_full_report():
    assert verify(f"[{LINE}]").stdout == verify(LINE).stdout


def test_a_terminal_gets_a_progress_bar(tmp_path, monkeypatch, capsys):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    (tmp_path / "file").write_bytes(LINE.encode() * 2)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    main(["verify", str(tmp_path / "file")], standalone_mode=False)
    assert "100%" in terminal.getvalue()
    assert capsys.readouterr().out.startswith("Record 1 is sound")


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(count):
        (tmp_path / "file").write_bytes(LINE.replace(",", "," + " " * 300).encode() * count)
        gc.collect()
        with (tmp_path / "out").open("w") as out, contextlib.redirect_stdout(out):
            tracemalloc.start()
            try:
                main(["verify", str(tmp_path / "file")], standalone_mode=False)
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    peak(2)  # The first run loads modules.
    short, long = peak(40), peak(400)
    assert (tmp_path / "file").stat().st_size > reading.MAX_BYTES
    assert "All 400 records are sound" in (tmp_path / "out").read_text()
    assert long < short + 500_000
