"""Nine games as an author would write them, and five mistakes to plant in each."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

GAMES = Path(__file__).resolve().parent / "games"
NAMES = ("heist", "station", "delve", "bakery", "bees", "fair", "rille", "fen", "away")
MISTAKES: dict[str, Any] = json.loads((GAMES / "mistakes.json").read_text())


class Check(NamedTuple):
    traps: int
    possible_traps: int
    is_free: bool
    names_cause: bool
    is_exact: bool
    seconds: float
    megabytes: int


def write(advc: Path, name: str, parent: Path) -> Path:
    """The game, with the mistake that its name gives and its walkthrough as a transcript."""
    folder = parent / name
    shutil.copytree(GAMES / name.split("-")[0], folder, dirs_exist_ok=True)
    for file, old, new in MISTAKES.get(name, {}).get("edits", []):
        (folder / file).write_text((folder / file).read_text().replace(old, new))
    if name in MISTAKES:
        mend(name.split("-")[0], folder)
    record(advc, folder)
    return folder / "rooms.txt"


def mend(game: str, folder: Path) -> None:
    """Away has a trap of its own, which must not pass for a planted one."""
    if game == "away":
        objects, lamp = folder / "objects.txt", "called: lantern\n-----\n"
        refusal = 'CLOSE TIN: /LAMP@TIN "Not with the lamp in it."\n'
        objects.write_text(objects.read_text().replace(lamp, lamp + refusal))


def record(advc: Path, folder: Path) -> Path:
    """Plays the walkthrough, and keeps it as a transcript."""
    transcript = folder / "tests" / "win.transcript"
    transcript.parent.mkdir(exist_ok=True)
    command: list[str | Path] = [advc, "play", folder, "--seed", "0"]
    with (folder / "win.txt").open() as typed, transcript.open("w") as out:
        subprocess.run(command, stdin=typed, stdout=out, stderr=subprocess.DEVNULL, check=True)
    return transcript


def check(advc: Path, name: str, parent: Path) -> Check:
    return examine(advc, write(advc, name, parent), MISTAKES.get(name, {}).get("cause", ""))


def examine(advc: Path, game: Path, cause: str = "") -> Check:
    command: list[str | Path] = [advc, "check", game, "--format", "json"]
    timed = subprocess.run(["time", "-f", "%e %M", *command], capture_output=True, text=True)
    seconds, kilobytes = timed.stderr.split()[-2:]
    report = json.loads(timed.stdout)["worlds"][0]
    traps = [it for it in report["diagnostics"] if it["code"] in ("trap", "left-behind")]
    possible = sum(it["code"] == "possible-trap" for it in report["diagnostics"])
    blaming = [it for it in traps if cause in it["message"]]
    is_exact = any("lost by here" not in it["help"] for it in blaming)
    is_free, megabytes = report["traps"] == "none", int(kilobytes) // 1024
    return Check(len(traps), possible, is_free, bool(blaming), is_exact, float(seconds), megabytes)
