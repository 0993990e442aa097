"""Puts a world to the model checker SPIN.

It reads only what the benchmark's worlds use: named rooms, lines with a colon, and no synonyms.
"""

import itertools
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

TIME_LIMIT = 60
NEED = r"/(!?)(\w*)(?:@(\w+)|([<>!]?=|[<>])(-?\d+))?"
EFFECT = r"(?<=\s)(?:([+-])(\w+)(?:@(\w+))?|(\w+)([+-]?=)(-?\d+))"


@dataclass
class Line:
    phrases: list[str]
    # As Promela: when its owner is at hand and its needs hold; what it does.
    test: str
    action: str


class Search(NamedTuple):
    seconds: float
    states: int
    is_won: bool
    is_complete: bool


def blocks(file: Path) -> list[list[str]]:
    text = re.sub(r"(?m)^#.*\n", "", file.read_text()) if file.exists() else ""
    return [block.splitlines() for block in re.split(r"\n\s*\n", text.strip()) if block]


def own_lines(block: list[str]) -> list[str]:
    return [row for row in itertools.dropwhile(lambda row: row != "-----", block) if ":" in row]


class Translation:
    def __init__(self, rooms_file: Path) -> None:
        rooms = blocks(rooms_file)
        head = rooms.pop(0)[1:] if rooms[0][0] == "[story]" else []
        self.entries = [row.split(": ", 1) for row in head]
        self.objects = {it[0]: it for it in blocks(rooms_file.with_name("objects.txt"))}
        ids = [it[0] for it in rooms] + ["PLAYER", "NOWHERE"]
        self.places = {name: str(at) for at, name in enumerate(ids)}
        self.flags: set[str] = set()
        owners = [(f"here=={self.places[it[0]]}", it) for it in rooms if it[0] != "*"]
        owners += [(self.in_sight(name), it) for name, it in self.objects.items()]
        owners += [("1", it) for it in rooms if it[0] == "*"]
        self.lines = [self.line(owner, row) for owner, it in owners for row in own_lines(it)]

    def entry(self, key: str) -> list[str]:
        return [value for name, value in self.entries if name == key]

    def held(self, name: str) -> str:
        return f"v{name}=={self.places['PLAYER']}"

    def in_sight(self, name: str) -> str:
        return f"({self.held(name)} || v{name}==here && !DARK)"

    def place(self, name: str) -> str:
        return "here" if name == "HERE" else self.places.get(name, f"v{name}")

    def flag(self, name: str) -> str:
        self.flags.add(name)
        return f"v{name}"

    def needs(self, text: str) -> str:
        tests = ["1"]
        for negation, name, place, comparison, number in re.findall(NEED, text):
            if comparison:
                counter = name if name == "CARRIED" else f"v{name}"
                test = f"{counter} {'==' if comparison == '=' else comparison} {number}"
            elif place == "NEAR":
                test = f"{self.held(name)} || v{name}==here"
            elif place:
                test = f"{f'v{name}' if name else 'here'}=={self.place(place)}"
            else:
                test = self.held(name) if name in self.objects else self.flag(name)
            tests.append(f"{negation}({test})")
        return " && ".join(tests)

    def effects(self, text: str) -> Iterator[str]:
        for sign, name, place, counter, operator, number in re.findall(EFFECT, text):
            if counter:
                value = number if operator == "=" else f"v{counter} {operator[0]} {number}"
                yield f"v{counter} = WITHIN({value}, LOW{counter}, HIGH{counter})"
            elif name in self.objects:
                yield f"v{name} = {self.place(place or ('PLAYER' if sign == '+' else 'NOWHERE'))}"
            else:
                yield f"{self.flag(name)} = {int(sign == '+')}"

    def line(self, owner: str, row: str) -> Line:
        command, rest = re.sub(r'".*"', "", row).split(":", 1)
        steps, destination = list(self.effects(rest)), re.match(r"\s*(\w+)(?=/|\s|$)", rest)
        if destination:
            endings = {"WIN": "end = (end -> end : 1)", "LOSE": "end = (end -> end : 2)"}
            steps.append(endings.get(destination[1], f"here = {self.place(destination[1])}"))
        phrases = [it.strip() for it in command.split("|")]
        return Line(phrases, f"({owner} && {self.needs(rest)})", "; ".join(steps))

    def lines_for(self, command: str) -> list[Line]:
        fitting = {command, command.split()[0] + " *"}
        return [line for line in self.lines if fitting & set(line.phrases)]

    def moves(self) -> Iterator[str]:
        """Each line, under the test that no earlier one takes its command."""
        limit = (self.entry("carry") or ["999"])[0]
        built_in = {"WAIT": Line([], "1", "skip")} if self.lines_for("EACH_TURN") else {}
        for name in (name for name, it in self.objects.items() if it[1] != "-"):
            test = f"v{name}==here && !DARK && CARRIED < {limit}"
            built_in[f"TAKE {name}"] = Line([], test, f"v{name} = {self.places['PLAYER']}")
            built_in[f"DROP {name}"] = Line([], self.held(name), f"v{name} = here")
        commands = {phrase for line in self.lines for phrase in line.phrases} | set(built_in)
        for command in sorted(commands - {"FORCED", "EACH_TURN", "DARK"}):
            earlier = "0"
            for line in self.lines_for(command) + [built_in.get(command, Line([], "0", ""))]:
                if line.action:
                    yield f":: d_step {{ {line.test} && !({earlier}) -> {line.action} }}"
                earlier += f" || {line.test}"

    def forced(self) -> str:
        chain = "break"
        for line in reversed(self.lines_for("FORCED")):
            chain = f"if :: !end && {line.test} -> {line.action} :: else -> {chain} fi"
        return f"d_step {{ do :: {chain} od; skip }}" if chain != "break" else "skip"

    def promela(self, stop_at_a_win: bool) -> str:
        dark = " || ".join(["0", *(line.test for line in self.lines_for("DARK"))])
        light = " || ".join(["0", *(f"({self.needs(it)})" for it in self.entry("light"))])
        carried = " + ".join(["0", *(f"({self.held(it)})" for it in self.objects)])
        rows = [f"#define DARK (({dark}) && !({light}))", f"#define CARRIED ({carried})"]
        rows.append("#define WITHIN(n, low, high) (n < low -> low : (n > high -> high : n))")
        for counter in self.entry("counter"):
            name, low, high, *start = re.findall(r"-?\w+", counter)
            rows += [f"#define LOW{name} {low}", f"#define HIGH{name} {high}"]
            rows.append(f"short v{name} = {(start or [low])[0]};")
        rows += [f"bit v{name};" for name in sorted(self.flags)]
        rows += [f"byte v{name} = {self.place(it[2])};" for name, it in self.objects.items()]
        turn = [
            f"d_step {{ if :: !end && {line.test} -> {line.action} :: else -> skip fi }};"
            for line in self.lines_for("EACH_TURN")
            if line.action
        ]
        rows += ["byte here, end;", "active proctype play() {", f"{self.forced()};"]
        rows += ["do :: atomic { !end -> if", *self.moves(), "fi;", f"{self.forced()};", *turn]
        return "\n".join([*rows, "assert(end != 1)" if stop_at_a_win else "skip", "} od }\n"])


def search(rooms_file: Path, stop_at_a_win: bool) -> Search:
    """Times only the compiled search, within 4 GB."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.pml").write_text(Translation(rooms_file).promela(stop_at_a_win))
        compile_it = ["cc", "-O2", "-w", "-DSAFETY", "-DMEMLIM=4096", "pan.c", "-o", "pan"]
        for step in (["spin", "-a", "world.pml"], compile_it):
            subprocess.run(step, cwd=folder, check=True, capture_output=True)
        # The table and the stack are as small as will do, since clearing them takes time.
        sizes = ["-w24", "-m20000000"] if stop_at_a_win else ["-w18", "-m400000"]
        began = time.perf_counter()
        limit = ["timeout", "--signal=INT", str(TIME_LIMIT)] if stop_at_a_win else []
        ran = subprocess.run([*limit, "./pan", "-E", "-n", *sizes], cwd=folder, capture_output=True)
        seconds, output = time.perf_counter() - began, ran.stdout.decode()
    stored = re.search(r"(\S+) states, stored", output)
    assert stored, output
    is_cut_short = re.search("not completed|depth too small|MEMLIM", output)
    return Search(seconds, int(float(stored[1])), "assertion violated" in output, not is_cut_short)
