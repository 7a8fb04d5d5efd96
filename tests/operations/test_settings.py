import click
import pytest

from wye.core.settings import Settings
from wye_cli.data import DataFolder
from wye_cli.listening import listen

CLEAN = 'club_name = "Café des Anneaux"\nclub_code = "Rings"\nmembers_only = true\nbackup_hours = 24\n'


def read(folder, contents):
    (folder / "wye.toml").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return DataFolder(folder).read_settings()


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.replace("\n", "\r\n\r\n").encode(how) for how in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("club_code", "WYE_CLUB_CODE").replace("members_only = true", 'Members-Only = "On"'),
    ],
    ids=["BOM", "UTF-16", "Windows", "spelt as variables"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    settings = read(tmp_path, saved)
    assert settings == read(tmp_path, CLEAN)
    assert (settings.club_name, settings.members_only, settings.backup_hours) == (
        "Café des Anneaux",
        True,
        24,
    )


def test_variables_override_the_file_and_carry_all_of_it_to_other_processes(tmp_path, monkeypatch):
    monkeypatch.setenv("WYE_MEMBERS_ONLY", "off")
    monkeypatch.setenv("WYE_CLUB_CODE", "")
    settings = read(
        tmp_path, CLEAN + 'notice = """\nFridays\nat 7"""\nbackup_dir = "../saved"\nlog_level = "INFO"'
    )
    assert (settings.members_only, settings.club_code, settings.notice) == (False, "Rings", "Fridays\nat 7")
    assert settings.backup_dir == str(tmp_path / "../saved")
    assert Settings.read(settings.as_variables()) == settings
    assert read(tmp_path, "\n").club_code == ""


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ("member_only = true", "no setting 'member_only'. Did you mean members_only?"),
        ('members_only = "maybe"', "members_only in wye.toml cannot be 'maybe'. Expected on or off"),
        ("club_code = 1234", "club_code in wye.toml cannot be 1234. Put it in quotes"),
        ("club_code = rings", "line 1"),
        ("backups_kept = 0", "backups_kept in wye.toml cannot be 0"),
        ("backup_hours = nan", "backup_hours in wye.toml cannot be nan"),
        ('notice = "\\u0000"', "notice in wye.toml"),
        ('[club]\nname = "Rings"', "Remove the line [club]"),
        ('club_code = "a"\nCLUB_CODE = "b"', "sets club_code twice"),
        ("a = " + "[" * 5000, "cannot be read"),
        (b"PK\x03\x04\x00", "not text"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_mistake_is_refused_by_name(tmp_path, contents, words):
    with pytest.raises(click.ClickException) as refusal:
        read(tmp_path, contents)
    assert words in refusal.value.message


def test_a_host_can_be_written_in_brackets():
    with listen("[127.0.0.1]", 0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"
