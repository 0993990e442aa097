#!/usr/bin/env python3
"""Measures a release build against each target, and prints the table of docs/performance.md."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import conversation
import games
import phrasings
import planner
import puzzles
import worlds

ROOT = Path(__file__).resolve().parent.parent
ADVC = ROOT / "target" / "release" / "advc"

LIGHTHOUSE = ROOT / "worlds" / "lighthouse" / "rooms.txt"


class Run(NamedTuple):
    seconds: float
    output: str


def run(*command: str | Path, typed: Path = Path(os.devnull), times: int = 7) -> Run:
    """The median time of the whole process."""
    seconds, output = [], b""
    for _ in range(times):
        with typed.open() as stdin, tempfile.TemporaryFile() as stdout:
            began = time.perf_counter()
            subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - began)
            stdout.seek(0)
            output = stdout.read()
    return Run(statistics.median(seconds), output.decode())


def memory(verb: str, rooms: Path) -> float:
    """Peak memory, in sizes of the file. Through GNU time: our own child would inherit our peak."""
    command: list[str | Path] = ["time", "-f", "%M", ADVC, verb, rooms]
    timed = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return int(timed.stderr.split()[-1]) * 1024 / rooms.stat().st_size


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds > 0.02 else 1}f} ms"


def row(work: str, result: str, target: str, is_met: bool) -> None:
    print(f"| {work} | {result} | {target}{'' if is_met else ': **missed**'} |", flush=True)


def loading(folder: Path) -> None:
    big = worlds.write("cave", 100_000, 100, folder / "big")
    load, words, size = run(ADVC, "play", big), run("wc", "-w", big), memory("play", big)
    ratio = load.seconds / words.seconds
    result = f"{ms(load.seconds)}, {ratio:.1f} × `wc -w`; memory {size:.1f} × the file"
    work = f"Load 100,000 rooms ({big.stat().st_size / 1e6:.0f} MB)"
    row(work, result, "2 ×; 6 ×", ratio <= 2 and size <= 6)

    typed, count = folder / "commands", 400_000
    typed.write_text("EAST\nLOOK\nWEST\nSOUTH\nNORTH\n" * (count // 5))
    costs = [
        (run(ADVC, "play", it, typed=typed, times=3).seconds - run(ADVC, "play", it).seconds)
        for it in (big, worlds.write("cave", 100, 4, folder / "small"))
    ]
    result = " and ".join(f"{cost / count * 1e6:.1f} µs" for cost in costs)
    row("One command, in 100,000 rooms and in 100", result, "the same", costs[0] < 1.25 * costs[1])


def checking(folder: Path) -> None:
    for family in worlds.FAMILIES:
        big, tenth = (worlds.write(family, n, 100, folder / str(n)) for n in (100_000, 10_000))
        check, small = (run(ADVC, "check", it, "--format", "json", times=3) for it in (big, tenth))
        report = json.loads(check.output)["worlds"][0]
        codes = [found["code"] for found in report["diagnostics"]]
        assert report["verdict"] == ("unwinnable" if family == "sealed" else "winnable")
        assert codes.count("trap") == (family == "snare")
        assert family == "sealed" or report["trap_search"]["careful_traps"] != "undecided"
        ratio, size = check.seconds / run("wc", "-w", big).seconds, memory("check", big)
        growth = check.seconds / small.seconds
        result = (
            f"{ms(check.seconds)}, {ratio:.1f} × `wc -w`; memory {size:.1f} ×; "
            f"{growth:.1f} × the time for 10,000"
        )
        is_met = ratio <= 16 and size <= 10 and growth <= 15
        row(f"`check` {family}, 100,000 rooms", result, "16 ×; 10 ×; 15 ×", is_met)


def solving(folder: Path) -> None:
    for size, keys in ((1_000, 20), (10_000, 50)):
        rooms = worlds.write("cave", size, keys, folder / f"cave{size}")
        ours = run(ADVC, "solve", rooms, "--budget", "0")
        length = len(ours.output.splitlines())
        work, result = f"A first win, cave of {size:,}", f"{ms(ours.seconds)}, {length} commands"
        seconds, theirs = planner.solve(rooms, "WIN", planner.FIRST, limit=300)
        if theirs is None:
            row(work, f"{result}; `lama-first`: no plan in {seconds:.0f} s", "solved", length > 0)
            continue
        ratio = seconds / ours.seconds
        result += f"; `lama-first` {seconds:.1f} s, {theirs} commands: {ratio:.0f} × faster"
        row(work, result, "500 ×, and no longer", ratio >= 500 and 0 < length <= theirs)


def crowther(rooms: Path) -> None:
    goal = ["--goal", "77"]
    seconds, theirs = sorted(planner.solve(rooms, "77", planner.SHORTEST, 300) for _ in "abc")[1]
    ours = run(ADVC, "solve", rooms, *goal, "--format", "json", times=21)
    solution, ratio = json.loads(ours.output), seconds / ours.seconds
    assert solution["optimal"] and len(solution["commands"]) == theirs
    result = f"{ms(ours.seconds)}; `astar(ipdb())` {seconds:.1f} s: {ratio:.0f} × faster"
    row(f"Crowther: the shortest win, {theirs} commands", result, "500 ms", ours.seconds <= 0.5)
    check = run(ADVC, "check", rooms, *goal)
    assert "a careful player cannot get stuck" in check.output
    work = "Crowther: no trap, and what can be left behind"
    row(work, ms(check.seconds), "500 ms", check.seconds <= 0.5)
    hints("Crowther", rooms, goal, most_seconds=0.1)


def hints(name: str, rooms: Path, goal: list[str], most_seconds: float, count: int = 300) -> None:
    times = conversation.hint_times(ADVC, rooms, goal, games=count)
    result = f"median {ms(statistics.median(times))}, worst {ms(max(times))}"
    row(
        f"HINT in {name}, from {count} random states",
        result,
        ms(most_seconds),
        max(times) < most_seconds,
    )


def tools(folder: Path) -> None:
    rooms = worlds.write("snare", 1_000, 20, folder / "tools")
    drawn = run(ADVC, "map", rooms).seconds
    row("`map` of 1,000 rooms", ms(drawn), "1 s", drawn < 1)
    edit, check = conversation.edit_to_trap(ADVC, rooms), run(ADVC, "check", rooms, times=31)
    ratio = edit / check.seconds
    row(
        "From an edit to its trap, 1,000 rooms",
        f"{ms(edit)}, {ratio:.1f} × `check`",
        "2 ×",
        ratio <= 2,
    )


def checked(rooms: Path) -> tuple[float, dict[str, Any]]:
    check = run(ADVC, "check", rooms, "--format", "json", times=3)
    return check.seconds, json.loads(check.output)["worlds"][0]


def decided(rooms: Path) -> float:
    seconds, report = checked(rooms)
    assert report["verdict"] == "winnable"
    assert report["trap_search"]["careful_traps"] != "undecided"
    return seconds


def settle(work: str, rooms: Path, most_seconds: float) -> None:
    seconds = decided(rooms)
    row(work, ms(seconds), f"{most_seconds} s", seconds <= most_seconds)


def puzzle_worlds(folder: Path) -> None:
    for name, rooms in [
        ("a counter of 16 bits", puzzles.alone(folder / "counter", puzzles.counter(16))),
        ("ten discs of Hanoi", puzzles.alone(folder / "hanoi", puzzles.hanoi(10))),
        ("a 4 × 2 slide", puzzles.alone(folder / "strip", puzzles.slide(4, 2))),
        ("a 3 × 3 slide", puzzles.alone(folder / "slide", puzzles.slide(3, 3))),
        ("5 × 4 lights-out", puzzles.alone(folder / "lit", puzzles.lights_out(5, 4))),
        ("a bank of 30 treasures", puzzles.bank(folder / "bank", 30)),
        ("five puzzles in one world", puzzles.five_puzzles(folder / "five")),
        ("a lamp of 120 flags", puzzles.lamp(folder / "lamp", 120)),
    ]:
        row(f"`check` {name}", ms(decided(rooms)), "decided", is_met=True)


def stories(folder: Path) -> None:
    settle("The Gannet Light: no trap", LIGHTHOUSE, 1)
    hints("The Gannet Light", LIGHTHOUSE, [], most_seconds=0.2)
    settle("The island of 36 rooms: no trap", puzzles.island(folder / "island"), 5)
    times = []
    for cause in filter(None, puzzles.PLANTED):
        seconds, report = checked(puzzles.island(folder / cause, cause))
        assert any(it["code"] == "trap" and cause in it["message"] for it in report["diagnostics"])
        times.append(seconds)
    row("The island: each of 3 planted traps", f"at most {ms(max(times))}", "5 s", max(times) <= 5)
    published(ROOT / "benches" / "hoard", most_seconds=5)


def natural_games(folder: Path) -> None:
    for name in games.NAMES:
        bare = run(ADVC, "solve", games.GAMES / name, times=3)
        result = f"{ms(bare.seconds)}, {len(bare.output.splitlines())} commands"
        is_met = bool(bare.output) and bare.seconds <= 10
        row(f"`solve` {name}, from its data alone", result, "10 s", is_met)
        hints(name, games.write(ADVC, name, folder), [], most_seconds=1, count=100)
    checks = [games.check(ADVC, name, folder) for name in [*games.NAMES, *games.MISTAKES]]
    sound, planted = checks[: len(games.NAMES)], checks[len(games.NAMES) :]
    assert not any(it.is_free for it in planted)
    for name, it in zip(games.NAMES, sound, strict=True):
        verdict = "no trap" if it.is_free else "a trap" if it.traps else "undecided"
        result = f"{verdict}, {it.seconds:.1f} s, {it.megabytes} MB"
        expected = "a trap" if name == "away" else "no trap"
        row(f"`check` {name}", result, expected, verdict == expected)
    found = [it for it in planted if it.traps]
    result = (
        f"{len(found)}; {sum(it.names_cause for it in found)} by the name of the planted cause, "
        f"{sum(it.is_exact for it in found)} of those to the very move"
    )
    row(f"`check`: {len(planted)} planted traps", result, "44", len(found) >= 44)
    alarms = sum(it.possible_traps for it in sound)
    row("`check`: possible traps in the unaltered games", str(alarms), "0", alarms == 0)
    seconds, megabytes = max(it.seconds for it in checks), max(it.megabytes for it in checks)
    result, is_met = f"{seconds:.1f} s, {megabytes} MB", seconds <= 30 and megabytes <= 500
    row("`check`: the most for any of these", result, "30 s, 500 MB", is_met)


def parsing(_folder: Path) -> None:
    def tried(table: str) -> list[phrasings.Row]:
        games_with_it = sorted(file.parent for file in games.GAMES.glob(f"*/{table}"))
        return [it for game in games_with_it for it in phrasings.rows_of(ADVC, game, table)]

    rows = tried("phrasings.tsv")
    understood = sum(it.does_the_step for it in rows)
    result = f"{understood} of {len(rows)}, {understood / len(rows):.0%}"
    row("Phrasings understood", result, "90%", understood >= 0.9 * len(rows))
    rows = tried("wrong.tsv")
    misfires = sum(it.does_the_step for it in rows)
    row("Other commands that do the step", f"{misfires} of {len(rows)}", "0", misfires == 0)


def tapping(_folder: Path) -> None:
    command = ["cargo", "run", "--release", "--quiet", "--example", "taps", "--"]
    folders = [str(games.GAMES / name) for name in games.NAMES]
    rows = subprocess.run(command + folders, cwd=ROOT, capture_output=True, text=True, check=True)
    counts = [[int(it) for it in line.split()[:2]] for line in rows.stdout.splitlines()]
    possible, steps = (sum(column) for column in zip(*counts, strict=True))
    result = f"{possible} of {steps}, {possible / steps:.1%}"
    row("Steps of the walkthroughs that taps can make", result, "all", possible == steps)


def published(game: Path, most_seconds: float) -> None:
    ours = run(ADVC, "solve", game, times=3)
    length = len(ours.output.splitlines())
    result = f"{ms(ours.seconds)}, {length} commands"
    is_met = length > 0 and ours.seconds <= most_seconds
    row(f"`solve` {game.name}", result, f"{most_seconds} s", is_met)


def main() -> None:
    of_worlds = (loading, checking, solving, tools, puzzle_worlds)
    of_stories = (stories, natural_games, parsing, tapping)
    parts = {part.__name__: part for part in (*of_worlds, *of_stories)}
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--only", choices=[*parts, "crowther", "games"], help="run one part")
    cli.add_argument("--crowther", type=Path, help="a course's numbered CrowtherRooms.txt")
    cli.add_argument("--games", type=Path, nargs="*", default=[], help="published stories")
    args = cli.parse_args()
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    print("| Work | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            if args.only in (None, name):
                part(Path(folder))
    if args.crowther and args.only in (None, "crowther"):
        crowther(args.crowther)
    for game in args.games if args.only in (None, "games") else []:
        published(game, most_seconds=2)


if __name__ == "__main__":
    main()
