"""Large worlds whose verdict is known from the way they are built.

sprawl  a maze on a grid, cut into regions by locked doors; the win needs every key
cave    also chutes back to the first region, and cracks too narrow for some of the keys
snare   a cave with one leap into the last region, which is a trap
sealed  a cave with one gem that cannot leave its crack, so that it cannot be won
"""

import math
import random
from collections.abc import Iterator
from pathlib import Path

FAMILIES = ("sprawl", "cave", "snare", "sealed")
OPPOSITE = {"NORTH": "SOUTH", "SOUTH": "NORTH", "EAST": "WEST", "WEST": "EAST"}
NOUNS = ("flint", "cavern", "drip", "shadow", "vault", "bat", "rubble", "stream", "slab", "crystal")


class Maze:
    def __init__(self, size: int, keys: int) -> None:
        self.dice = random.Random(size + keys)
        self.size = size
        self.side = math.isqrt(size)
        self.exits: dict[int, list[str]] = {room: [] for room in range(1, size + 1)}
        self.homes: dict[str, int] = {}
        self.regions = [[1]]
        self.dig(set(self.dice.sample(range(size // 10, size), keys)))

    def beside(self, room: int) -> Iterator[tuple[str, int]]:
        column = (room - 1) % self.side
        for word, other, is_on_grid in (
            ("NORTH", room - self.side, room > self.side),
            ("SOUTH", room + self.side, True),
            ("WEST", room - 1, column > 0),
            ("EAST", room + 1, column < self.side - 1),
        ):
            if is_on_grid and other <= self.size:
                yield word, other

    def join(self, room: int, word: str, other: int, lock: str = "") -> None:
        self.exits[room].append(f"{word} {other}{lock}")
        self.exits[other].append(f"{OPPOSITE[word]} {room}{lock}")

    def dig(self, doors: set[int]) -> None:
        """Digs on from recent rooms. A door's key lies in a region that was dug before it."""
        region_of, recent, joined = {1: 0}, [1], set()
        while recent:
            index = len(recent) - 1 - self.dice.randrange(min(len(recent), 20))
            room = recent[index]
            rock = [way for way in self.beside(room) if way[1] not in region_of]
            if not rock:
                del recent[index]
                continue
            word, other = self.dice.choice(rock)
            lock, region = "", region_of[room]
            if len(region_of) in doors:
                region = len(self.regions)
                lock = f"/KEY{region}"
                self.homes[lock[1:]] = self.dice.choice(self.dice.choice(self.regions[-3:]))
                self.regions.append([])
            region_of[other] = region
            self.regions[region].append(other)
            self.join(room, word, other, lock)
            joined.add((min(room, other), max(room, other)))
            recent.append(other)
        for room in range(1, self.size + 1):
            for word, other in self.beside(room):
                is_wall = room < other and (room, other) not in joined
                if is_wall and region_of[room] == region_of[other] and self.dice.random() < 0.2:
                    self.join(room, word, other)

    def annex(self, *exits: str) -> int:
        self.exits[len(self.exits) + 1] = list(exits)
        return len(self.exits)

    def add_chutes_and_cracks(self, seal_one: bool) -> None:
        keys = list(self.homes)
        early = [room for region in self.regions[:-1] for room in region]
        count = max(1, len(keys) // 4)
        for room in self.dice.sample(early, count):
            self.exits[room].append(f"DOWN {self.dice.choice(self.regions[0])}")
        for number, room in enumerate(self.dice.sample(early, count)):
            stuck, crack = self.annex(f"FORCED {room}"), self.annex(f"OUT {room}")
            self.exits[room] += [f"IN {stuck}/{key}" for key in self.dice.sample(keys, 3)]
            self.exits[room].append(f"IN {crack}")
            self.homes[f"GEM{number}"] = crack
            if seal_one and number == 0:
                self.exits[crack].insert(0, f"OUT {self.annex(f'FORCED {crack}')}/GEM0")

    def add_altar(self) -> None:
        rebuff, onward = self.annex("FORCED 1"), self.annex("FORCED WIN")
        for name in self.homes:
            onward = self.annex(f"FORCED {onward}/{name}", f"FORCED {rebuff}")
        self.exits[1].append(f"PRAY {onward}")


def write(family: str, size: int, keys: int, folder: Path) -> Path:
    """Returns the rooms file."""
    maze = Maze(size, keys)
    if family != "sprawl":
        maze.add_chutes_and_cracks(seal_one=family == "sealed")
    if family == "snare":
        maze.exits[maze.dice.choice(maze.regions[0])].append(f"JUMP {maze.regions[-1][0]}")
    maze.add_altar()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "rooms.txt").open("w") as out:
        for room, exits in maze.exits.items():
            prose = [" ".join(maze.dice.choices(NOUNS, k=9)) + "." for _ in range(3)]
            print(room, f"Room {room}", *prose, "-----", *exits, "", sep="\n", file=out)
    objects = (f"{name}\na {name.lower()}\n{room}\n\n" for name, room in maze.homes.items())
    (folder / "objects.txt").write_text("".join(objects))
    return folder / "rooms.txt"
