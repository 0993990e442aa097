"""How many of a player's own ways to put a step of a walkthrough get that step's reply, and how
many commands that mean something else do."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    command: str
    phrasing: str
    reply: str
    does_the_step: bool


def last_reply(advc: Path, game: Path, commands: list[str]) -> str:
    """Less the lines that say how the command was understood."""
    typed = "".join(f"{command}\n" for command in commands)
    played = subprocess.run(
        [advc, "play", game, "--seed", "0"], input=typed, capture_output=True, text=True
    )
    reply = played.stdout.rpartition(f"> {commands[-1]}\n")[2].splitlines()
    while reply and reply[0][:1] in ("[", "(") and reply[0].isupper() | reply[0][1:-1].isdigit():
        reply.pop(0)
    return "\n".join(reply)


def rows_of(advc: Path, game: Path, table: str) -> list[Row]:
    win = (game / "win.txt").read_text().splitlines()
    rows = []
    for row in (game / table).read_text().splitlines():
        number, command, phrasing = row.split("\t")
        before = win[: int(number) - 1]
        reply = last_reply(advc, game, [*before, phrasing])
        does_the_step = reply == last_reply(advc, game, [*before, command])
        rows.append(Row(command, phrasing, reply, does_the_step))
    return rows


if __name__ == "__main__":
    for path in map(Path, sys.argv[2:]):
        tried = rows_of(Path(sys.argv[1]), path.parent, path.name)
        print(f"{path}: {sum(it.does_the_step for it in tried)} of {len(tried)} do the step")
        for it in tried:
            if it.does_the_step == (path.name == "wrong.tsv"):
                print(f"  {it.command} | {it.phrasing} | {it.reply[:90]!r}")
