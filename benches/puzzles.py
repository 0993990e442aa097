"""Worlds that are small on paper and hard to prove."""

import itertools
import random
from collections.abc import Iterable
from pathlib import Path


def room(name: str, lines: Iterable[str]) -> str:
    return f"{name}\nRoom {name}\nText of {name}.\n-----\n" + "".join(f"{it}\n" for it in lines)


def write(folder: Path, rooms: Iterable[str], objects: Iterable[str] = ()) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "rooms.txt").write_text("\n".join(rooms))
    (folder / "objects.txt").write_text("\n".join(objects))
    return folder / "rooms.txt"


def thing(name: str, place: str, *lines: str) -> str:
    own = "-----\n" + "".join(f"{it}\n" for it in lines) if lines else ""
    return f"{name}\na {name.lower()}\n{place}\n{own}"


def begin(tag: str, flags: Iterable[str]) -> str:
    return f"FORCED: HERE/!{tag}GO +{tag}GO " + " ".join(f"+{it}" for it in flags)


# Each puzzle gives its lines, and the needs under which it is solved.
Puzzle = tuple[list[str], str]


def counter(bits: int, tag: str = "") -> Puzzle:
    lines = []
    for bit in range(bits):
        lower = [f"{tag}B{it}" for it in range(bit)]
        needs, effects = "".join(f"/{it}" for it in lower), "".join(f" -{it}" for it in lower)
        lines.append(f"TURN: HERE/!{tag}B{bit}{needs} +{tag}B{bit}{effects}")
    return lines, "".join(f"/{tag}B{bit}" for bit in range(bits))


def hanoi(discs: int, tag: str = "") -> Puzzle:
    lines = [begin(tag, (f"{tag}D{disc}A" for disc in range(discs)))]
    for disc, (a, b) in itertools.product(range(discs), itertools.permutations("ABC", 2)):
        free = "".join(f"/!{tag}D{it}{peg}" for it in range(disc) for peg in (a, b))
        own = f"{tag}D{disc}"
        lines.append(f"MOVE {a}{b}: HERE/{own}{a}{free} -{own}{a} +{own}{b}")
    return lines, "".join(f"/{tag}D{disc}C" for disc in range(discs))


def neighbours(width: int, height: int, cell: int) -> dict[str, int]:
    x, y = cell % width, cell // width
    ways = {"LEFT": (x - 1, y), "RIGHT": (x + 1, y), "FORE": (x, y - 1), "AFT": (x, y + 1)}
    return {k: b * width + a for k, (a, b) in ways.items() if 0 <= a < width and 0 <= b < height}


def slide(width: int, height: int, tag: str = "") -> Puzzle:
    cells, dice = range(width * height), random.Random(1)
    tiles = list(cells)
    for _ in range(500):
        gap = tiles.index(0)
        other = dice.choice(list(neighbours(width, height, gap).values()))
        tiles[gap], tiles[other] = tiles[other], 0
    lines = [begin(tag, (f"{tag}T{tile}P{cell}" for cell, tile in enumerate(tiles)))]
    for gap, tile in itertools.product(cells, cells[1:]):
        for way, cell in neighbours(width, height, gap).items():
            hole, piece = f"{tag}T0P", f"{tag}T{tile}P"
            swap = f"-{hole}{gap} -{piece}{cell} +{hole}{cell} +{piece}{gap}"
            lines.append(f"SLIDE {way}: HERE/{hole}{gap}/{piece}{cell} {swap}")
    return lines, "".join(f"/{tag}T{cell}P{cell}" for cell in cells)


def lights_out(width: int, height: int, tag: str = "") -> Puzzle:
    lines, lit = [], set[int]()
    for cell in range(width * height):
        group = [cell, *neighbours(width, height, cell).values()]
        lit ^= set(group) if cell % 3 != 1 else set()
        for values in itertools.product([False, True], repeat=len(group)):
            pairs = list(zip(group, values, strict=True))
            needs = "".join(f"/{'' if on else '!'}{tag}L{it}" for it, on in pairs)
            effects = "".join(f" {'-' if on else '+'}{tag}L{it}" for it, on in pairs)
            lines.append(f"PRESS B{cell}: HERE{needs}{effects}")
    return lines, "".join(f"/{'' if it in lit else '!'}{tag}L{it}" for it in range(width * height))


def alone(folder: Path, puzzle: Puzzle) -> Path:
    return write(folder, [room("A", [*puzzle[0], f"EAST: WIN{puzzle[1]}"])])


def five_puzzles(folder: Path) -> Path:
    puzzles = [hanoi(5, "Q0"), lights_out(3, 3, "Q1"), counter(8, "Q2"), slide(3, 2, "Q3")]
    puzzles.append(hanoi(4, "Q4"))
    hall = [f"DOOR{it}: P{it}" for it in range(5)] + ["EAST: WIN/DONE0/DONE1/DONE2/DONE3/DONE4"]
    rooms = [
        room(f"P{it}", [*lines, f"OPEN: HERE{solved} +DONE{it}", "OUT: Hall"])
        for it, (lines, solved) in enumerate(puzzles)
    ]
    return write(folder, [room("Hall", hall), *rooms])


def bank(folder: Path, treasures: int) -> Path:
    """A chain of FORCED lines that keeps whichever treasures are held."""
    kept = "".join(f"/IN{it}" for it in range(treasures))
    rooms = [room("A", ["DEPOSIT: S0", f"EAST: WIN{kept}"])]
    for it in range(treasures):
        rooms.append(
            room(f"S{it}", [f"FORCED: S{it + 1}/K{it} -K{it} +IN{it}", f"FORCED: S{it + 1}"])
        )
    rooms.append(room(f"S{treasures}", ["FORCED: A"]))
    return write(folder, rooms, (thing(f"K{it}", "A") for it in range(treasures)))


def lamp(folder: Path, turns: int) -> Path:
    """25 places, four gems, and a lamp whose turns are counted in flags."""
    rooms = []
    for cell in range(25):
        ways = [f"{way}: T{to}" for way, to in neighbours(5, 5, cell).items()]
        rooms.append(room(f"R{cell}", ways + ["PRAY: WIN/G0/G1/G2/G3"] * (cell == 0)))
        ticks = [f"FORCED: R{cell}/N{it} +N{it + 1}" for it in range(turns - 1, 0, -1)]
        rooms.append(room(f"T{cell}", [f"FORCED: LOSE/N{turns}", *ticks, f"FORCED: R{cell} +N1"]))
    gems = (thing(f"G{it}", f"R{cell}") for it, cell in enumerate([4, 12, 20, 24]))
    return write(folder, rooms, gems)


# What each planted soft-lock adds to room `*`, and the name that it costs.
PLANTED = {
    "": "",
    "K0": 'EAT K0: /K0 -K0 "Gulp."',
    "RUDE": 'INSULT GUARD: /GUARD@HERE +RUDE "He will remember that."',
    "LAMP": "THROW LAMP: /LAMP/@R14 -LAMP",
}


def island(folder: Path, planted: str = "") -> Path:
    """36 rooms and 20 objects: a tide, a patrol, four hands, a dark quarter and two jugs."""
    doors = {(2, 3): "OPEN0", (8, 14): "OPEN1", (20, 21): "OPEN2", (26, 32): "OPEN3"}
    doors |= {(15, 9): "TIDE<5"}
    compass = {"LEFT": "WEST", "RIGHT": "EAST", "FORE": "NORTH", "AFT": "SOUTH"}

    def quarter(cell: int) -> tuple[int, int]:
        return cell % 6 // 3, cell // 12

    rooms = []
    for cell in range(36):
        lines = ['DARK: "Black."', 'DROP *: /DARK "Not here."'] * (cell in (34, 35, 29))
        for way, to in neighbours(6, 6, cell).items():
            need = doors.get((cell, to)) or doors.get((to, cell))
            is_open = quarter(cell) == quarter(to) or (cell, to) in [
                (14, 20),
                (20, 14),
                (20, 26),
                (26, 20),
            ]
            if need or is_open or {cell, to} == {32, 33}:
                lines.append(f"{compass[way]}: R{to}" + (f"/{need}" if need else ""))
        for key, (door, _) in enumerate(list(doors)[:4]):
            lines += [f"UNLOCK DOOR: /K{key}/!OPEN{key} +OPEN{key} -K{key}"] * (cell == door)
        if cell == 4:
            lines += ["FILL BIG: /BIG BIGS=5", "FILL SMALL: /SMALL SMALLS=3"]
            lines += ["EMPTY BIG: /BIG BIGS=0", "EMPTY SMALL: /SMALL SMALLS=0"]
            for big, small in itertools.product(range(1, 6), range(3)):
                flow = min(big, 3 - small)
                needs = f"/BIG/SMALL/BIGS={big}/SMALLS={small}"
                lines.append(f"POUR BIG: {needs} BIGS-={flow} SMALLS+={flow}")
            lines.append("WEIGH BIG: /BIG/BIGS=4/!WEIGHED +WEIGHED +K2")
        if cell == 0:
            lines += [f"STORE GEM{it}: /GEM{it} -GEM{it} SCORE+=1" for it in range(6)]
            lines.append("PRAY: WIN/SCORE=6/PASS")
        rooms.append(room(f"R{cell}", lines))
    beat = [0, 1, 7, 8, 7, 6]
    shared = ["EACH_TURN: TIDE+=1", "EACH_TURN: /TIDE=8 TIDE=0", "EACH_TURN: STEP+=1"]
    shared += ["EACH_TURN: /STEP=6 STEP=0"]
    shared += [f"EACH_TURN: /STEP={it} +GUARD@R{cell}" for it, cell in enumerate(beat)]
    shared += [
        f"GIVE COIN: /COIN/GUARD@HERE{'/!RUDE' * (planted == 'RUDE')} -COIN +PASS",
        "LIGHT LAMP: /LAMP/FLINT +LIT",
    ]
    counters = ["TIDE 0..8", "STEP 0..6", "BIGS 0..5", "SMALLS 0..3", "SCORE 0..6"]
    head = "[story]\ncarry: 4\nlight: /LAMP@NEAR/LIT\n" + "".join(
        f"counter: {it}\n" for it in counters
    )
    places = {"K0": "R7", "K1": "R10", "K2": "NOWHERE", "K3": "R22", "BIG": "R1", "SMALL": "R5"}
    places |= {"LAMP": "R13", "FLINT": "R17", "COIN": "R24", "PASS": "NOWHERE"}
    places |= {f"GEM{it}": f"R{cell}" for it, cell in enumerate([11, 18, 23, 30, 33, 35])}
    places |= {"SHELL": "R6", "BOOT": "R19", "CORK": "R27"}
    objects = [thing(name, place) for name, place in places.items()] + ["GUARD\n-\nR0\n"]
    everywhere = "*\n-\n-----\n" + "\n".join([*shared, PLANTED[planted]]) + "\n"
    return write(folder, [head, *rooms, everywhere], objects)
