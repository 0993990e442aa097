"""The peer: a classic numbered world as PDDL, solved by Fast Downward.

To be fair to it, FORCED moves cost 0, absence is a fact of its own, only objects that can hinder
are droppable, and two words for one move are one action.
"""

import importlib.util
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SHORTEST = ["domain.pddl", "problem.pddl", "--search", "astar(ipdb())"]
FIRST = ["--alias", "lama-first", "domain.pddl", "problem.pddl"]


class Exit(NamedTuple):
    word: str
    to: str
    key: str


Rooms = dict[str, list[Exit]]


def read(rooms_file: Path) -> tuple[Rooms, dict[str, str]]:
    rooms: Rooms = {}
    for block in re.split(r"\n\s*\n", rooms_file.read_text().strip()):
        lines = re.findall(r"(\S+)\s+([^\s/]+)/?(\S*)", block.split("-----")[1])
        rooms[block.split()[0]] = [Exit(*line) for line in lines]
    name = rooms_file.name.replace("Rooms", "Objects").replace("rooms", "objects")
    rows = [row.strip() for row in rooms_file.with_name(name).read_text().splitlines()]
    rows = [row for row in rows if row]
    return rooms, dict(zip(rows[::3], rows[2::3], strict=True))


def bounce(rooms: Rooms, room: str) -> str | None:
    """Where the FORCED line without a key leads, if the room has one."""
    return next((it.to for it in rooms.get(room, []) if it.word == "FORCED" and not it.key), None)


DOMAIN = """(define (domain world) (:requirements :strips :action-costs) (:constants {names})
(:predicates (at ?r) (in ?o ?r) (has ?o) (lacks ?o) (hinders ?o) (prompt ?r))
(:functions (total-cost) - number)
(:action take :parameters (?o ?r) :precondition (and (at ?r) (in ?o ?r) (prompt ?r))
 :effect (and (has ?o) (not (in ?o ?r)) (not (lacks ?o)) (increase (total-cost) 1)))
(:action drop :parameters (?o ?r) :precondition (and (at ?r) (has ?o) (hinders ?o) (prompt ?r))
 :effect (and (in ?o ?r) (lacks ?o) (not (has ?o)) (increase (total-cost) 1)))
{moves})"""

PROBLEM = """(define (problem win) (:domain world) (:init {facts} (= (total-cost) 0))
(:goal (at r{goal})) (:metric minimize (total-cost)))"""


def translate(rooms: Rooms, homes: dict[str, str], goal: str) -> tuple[str, str]:
    moves = set()
    hindering: set[str] = set()
    for room, exits in rooms.items():
        for index, line in enumerate(exits):
            earlier = tuple(it.key for it in exits[:index] if it.word == line.word)
            if "" in earlier or line.to in ("0", room):
                continue
            moves.add((room, line.to, line.key, earlier, int(line.word != "FORCED")))
            back = bounce(rooms, line.to)
            if not (back == room or (back and line.word == "FORCED")):
                hindering.update(earlier)
    actions = []
    for number, (room, to, key, absent, cost) in enumerate(sorted(moves)):
        needs = [f"(lacks {it})" for it in absent] + [f"(has {key})"] * bool(key)
        actions.append(
            f"(:action go{number} :parameters () :precondition (and (at r{room}) {' '.join(needs)})"
            f" :effect (and (at r{to}) (not (at r{room})) (increase (total-cost) {cost})))"
        )
    names = [*(f"r{room}" for room in dict.fromkeys([*rooms, goal])), *homes]
    facts = ["(at r1)", *(f"(hinders {it})" for it in sorted(hindering))]
    facts += [f"(lacks {it}) (in {it} r{home})" for it, home in homes.items()]
    facts += [f"(prompt r{room})" for room in rooms if not bounce(rooms, room)]
    domain = DOMAIN.format(names=" ".join(names), moves="\n".join(actions))
    return domain, PROBLEM.format(facts=" ".join(facts), goal=goal)


def solve(rooms_file: Path, goal: str, how: list[str], limit: int) -> tuple[float, int | None]:
    """Seconds, and the number of commands; None if there is no plan within the limit."""
    package = importlib.util.find_spec("up_fast_downward")
    if package is None or package.origin is None:
        sys.exit("this needs Fast Downward: pip install up-fast-downward")
    driver = Path(package.origin).parent / "downward" / "fast-downward.py"
    domain, problem = translate(*read(rooms_file), goal)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "domain.pddl").write_text(domain)
        Path(folder, "problem.pddl").write_text(problem)
        began, command = time.perf_counter(), [sys.executable, str(driver), *how]
        run = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, process_group=0)
        try:
            run.wait(limit)
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()
        seconds, plan = time.perf_counter() - began, Path(folder, "sas_plan")
        cost = re.search(r"cost = (\d+)", plan.read_text()) if plan.exists() else None
        return seconds, int(cost[1]) if cost else None
