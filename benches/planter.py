#!/usr/bin/env python3
"""Plants mistakes in the nine games by program, from a seed, and says what `check` makes of them.

Nobody knows beforehand which of them make a trap. One that is left undecided may be a miss, so
those are the figure to bring down.
"""

import argparse
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import games

ADVC = Path(__file__).resolve().parent.parent / "target" / "release" / "advc"

LINE = re.compile(r'^([A-Z0-9_ |*]*):[ \t]*([^"\n]*?)[ \t]*(".*")?$', re.MULTILINE)
ENDING = re.compile(r"^\*\*\* .*", re.MULTILINE)


class Mistake(NamedTuple):
    game: str
    file: str
    old: re.Match[str]
    new: str

    def __str__(self) -> str:
        number = self.old.string.count("\n", 0, self.old.start()) + 1
        return f"{self.game}/{self.file}:{number}: {self.old[1]}: {self.old[2]} -> {self.new}"


def slips(line: re.Match[str]) -> Iterator[tuple[str, str]]:
    """What an author might have written instead, each with its kind."""
    first, *effects = line[2].split() or [""]
    if first[:1] in "+-" or "=" in first.split("/")[0]:
        first, effects = "", line[2].split()
    destination, *needs = first.split("/")
    moves = destination not in ("", "HERE", "WIN", "LOSE")

    def written(needs: list[str], effects: list[str]) -> str:
        return " ".join([f"{line[1]}:", "/".join([destination, *needs]), *effects, '"So."'])

    if moves or effects:
        yield "a way or a deed is left out", ""
    elif needs and line[1].strip() not in ("", "EACH_TURN", "DARK"):
        yield "a refusal is left out", ""
    for need in needs if moves or effects else []:
        yield "a need is left out", written([it for it in needs if it != need], effects)
        if need.isalpha() and not any(need in it for it in effects):
            yield "what is needed is used up", written(needs, [*effects, f"-{need}"])
    for effect in effects:
        yield "an effect is left out", written(needs, [it for it in effects if it != effect])


def mistakes_of(game: str) -> dict[str, list[Mistake]]:
    by_kind: dict[str, list[Mistake]] = {}
    for file in ("rooms.txt", "objects.txt"):
        for line in LINE.finditer((games.GAMES / game / file).read_text()):
            for kind, new in slips(line):
                by_kind.setdefault(kind, []).append(Mistake(game, file, line, new))
    return by_kind


def plant(advc: Path, mistake: Mistake, folder: Path, win: str) -> bool:
    """Whether the walkthrough still wins, so that the author's own test would not tell."""
    shutil.copytree(games.GAMES / mistake.game, folder)
    text, start, end = mistake.old.string, *mistake.old.span()
    rest = text[end:] if mistake.new else text[end + 1 :]
    (folder / mistake.file).write_text(text[:start] + mistake.new + rest)
    games.mend(mistake.game, folder)
    try:
        return win in games.record(advc, folder).read_text()
    except subprocess.CalledProcessError:
        return False


def planted(advc: Path, game: str, seed: int, parent: Path) -> Iterator[tuple[Mistake, Path]]:
    """Each kind of mistake is as likely as any other."""
    rng, by_kind = random.Random(f"{game} {seed}"), mistakes_of(game)
    sound = games.write(advc, game, parent).parent / "tests" / "win.transcript"
    win = ENDING.findall(sound.read_text())[-1]
    for number in range(sum(map(len, by_kind.values()))):
        left = rng.choice([it for it in by_kind.values() if it])
        mistake, folder = left.pop(rng.randrange(len(left))), parent / f"{game}-{seed}-{number}"
        if plant(advc, mistake, folder, win):
            yield mistake, folder
        else:
            shutil.rmtree(folder)


def verdict(check: games.Check) -> str:
    if check.traps:
        return "a trap is found"
    if check.is_free:
        return "proved free"
    return "a possible trap" if check.possible_traps else "undecided"


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("games", nargs="*", default=games.NAMES)
    cli.add_argument("--seed", type=int, default=0)
    cli.add_argument("--each", type=int, default=10, help="how many mistakes for each game")
    cli.add_argument("--keep", type=Path, help="a new folder in which to leave the games")
    cli.add_argument("--advc", type=Path, default=ADVC)
    args = cli.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        parent, verdicts = args.keep or Path(scratch), Counter[str]()
        each = [planted(args.advc, game, args.seed, parent) for game in args.games]
        copies = [copy for game in each for _, copy in zip(range(args.each), game, strict=False)]
        checks = pool.map(lambda copy: games.examine(args.advc, copy[1]), copies)
        for (mistake, folder), check in zip(copies, checks, strict=True):
            verdicts[verdict(check)] += 1
            print(
                f"{verdict(check):16}{check.seconds:5.1f} s  {folder.name}  {mistake}", flush=True
            )
    print(", ".join(f"{name}: {count}" for name, count in verdicts.most_common()))


if __name__ == "__main__":
    main()
