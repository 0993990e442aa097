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
from typing import NamedTuple

import conversation
import planner
import worlds

ROOT = Path(__file__).resolve().parent.parent
ADVC = ROOT / "target" / "release" / "advc"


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
        check, small = (run(ADVC, "check", it, "--format", "json") for it in (big, tenth))
        report = json.loads(check.output)["worlds"][0]
        codes = [found["code"] for found in report["diagnostics"]]
        assert report["verdict"] == ("unwinnable" if family == "sealed" else "winnable")
        assert codes.count("trap") == (family == "snare") and "undecided" not in codes
        ratio, size = check.seconds / run("wc", "-w", big).seconds, memory("check", big)
        growth = check.seconds / small.seconds
        result = (
            f"{ms(check.seconds)}, {ratio:.1f} × `wc -w`; memory {size:.1f} ×; "
            f"{growth:.1f} × the time for 10,000"
        )
        is_met = ratio <= 5 and size <= 10 and growth <= 15
        row(f"`check` {family}, 100,000 rooms", result, "5 ×; 10 ×; 15 ×", is_met)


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
    row(f"Crowther: the shortest win, {theirs} commands", result, "50 ×", ratio >= 50)
    check = run(ADVC, "check", rooms, *goal, times=21)
    assert "nobody can get stuck" in check.output
    ratio = seconds / check.seconds
    result = f"{ms(check.seconds)}: {ratio:.0f} × faster than that"
    row("Crowther: winnable, and no trap", result, "50 ×", ratio >= 50)
    hints("Crowther", rooms, goal)


def hints(name: str, rooms: Path, goal: list[str]) -> None:
    times = conversation.hint_times(ADVC, rooms, goal, games=300)
    result = f"median {ms(statistics.median(times))}, worst {ms(max(times))}"
    row(f"HINT in {name}, from 300 random states", result, "100 ms", max(times) < 0.1)


def tools(folder: Path) -> None:
    hints("the lighthouse", ROOT / "worlds" / "lighthouse" / "rooms.txt", [])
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


def main() -> None:
    parts = {part.__name__: part for part in (loading, checking, solving, tools)}
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--only", choices=[*parts, "crowther"], help="run one part")
    cli.add_argument("--crowther", type=Path, help="a course's numbered CrowtherRooms.txt")
    args = cli.parse_args()
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    print("| Work | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            if args.only in (None, name):
                part(Path(folder))
    if args.crowther and args.only in (None, "crowther"):
        crowther(args.crowther)


if __name__ == "__main__":
    main()
