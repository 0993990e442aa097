"""How many of a player's own ways to put a step of a walkthrough get that step's reply."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Miss(NamedTuple):
    command: str
    phrasing: str
    reply: str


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


def misses(advc: Path, game: Path) -> tuple[list[Miss], int]:
    """Those of `phrasings.tsv` that miss, and how many there are in all."""
    win = (game / "win.txt").read_text().splitlines()
    rows = [row.split("\t") for row in (game / "phrasings.tsv").read_text().splitlines()]
    found = []
    for number, command, phrasing in rows:
        before = win[: int(number) - 1]
        reply = last_reply(advc, game, [*before, phrasing])
        if reply != last_reply(advc, game, [*before, command]):
            found.append(Miss(command, phrasing, reply))
    return found, len(rows)


if __name__ == "__main__":
    for folder in sys.argv[2:]:
        missed, total = misses(Path(sys.argv[1]), Path(folder))
        print(f"{folder}: {total - len(missed)} of {total}")
        for miss in missed:
            print(f"  {miss.command} | {miss.phrasing} | {miss.reply[:90]!r}")
