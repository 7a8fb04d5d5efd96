"""`wye engine`: the AI on standard input and output."""

import io
import sys

import click


@click.command("engine")
def command() -> None:
    """Speak the engine protocol on standard input and output.

    \b
    Commands, one a line (docs/arena.md has the details):
      wye | isready | quit
      game NAME [OPTIONS_JSON]
      position actions ACTION... | position view BOARD_JSON
      go [level 1-8] [seconds NUMBER] [seed INTEGER]

    \b
    Example:
      printf 'game yote\\nposition actions c3 c4\\ngo level 5\\n' | wye engine
    """
    from wye.ai import protocol

    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    protocol.serve(sys.stdin, sys.stdout)
