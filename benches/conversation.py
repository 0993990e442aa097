"""Times single answers of a running advc: a hint, and the diagnostics after an edit."""

import json
import random
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import IO, Any


class Process:
    def __init__(self, *command: str | Path) -> None:
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.child.stdin and self.child.stdout
        self.input: IO[bytes] = self.child.stdin
        self.output: IO[bytes] = self.child.stdout

    def send(self, text: str) -> None:
        self.input.write(text.encode())
        self.input.flush()

    def read_through(self, end: bytes) -> str:
        text = b""
        while not text.endswith(end):
            byte = self.output.read(1)
            assert byte, f"advc ended after {text!r}"
            text += byte
        return text.decode()

    def close(self) -> None:
        self.input.close()
        self.child.wait()


def hint_times(advc: Path, rooms: Path, goal: list[str], games: int) -> list[float]:
    """Each game follows the walkthrough part of the way, strays at random, and asks once.

    A hint that gives up counts as taking for ever.
    """
    solved = subprocess.run([advc, "solve", rooms, *goal], capture_output=True, text=True)
    walkthrough, dice, times = solved.stdout.splitlines(), random.Random(1), []
    drops = [command.replace("TAKE", "DROP") for command in walkthrough if "TAKE" in command]
    for _ in range(games):
        game = Process(advc, "play", rooms, "--seed", "0", *goal)
        game.read_through(b"\n> ")
        commands = walkthrough[: dice.randrange(len(walkthrough))]
        for command in commands + dice.choices(walkthrough + drops * 3, k=dice.randrange(60)):
            game.send(command + "\n")
            if "***" in game.read_through(b"\n> "):
                game.send("UNDO\n")
                game.read_through(b"\n> ")
        began = time.perf_counter()
        game.send("HINT\n")
        answer = game.read_through(b"\n> ")
        is_useful = any(it in answer for it in ("HINT again", "no longer", "REWIND", "already"))
        times.append(time.perf_counter() - began if is_useful else float("inf"))
        game.close()
    return times


class Editor(Process):
    def tell(self, method: str, params: object, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more})
        self.send(f"Content-Length: {len(body)}\r\n\r\n{body}")

    def hear(self) -> Any:
        length = re.search(r"\d+", self.read_through(b"\r\n\r\n"))
        assert length
        return json.loads(self.output.read(int(length[0])))

    def wait_for(self, version: int, code: str) -> None:
        while True:
            params = self.hear().get("params", {})
            codes = [found["code"] for found in params.get("diagnostics", [])]
            if params.get("version") == version and code in codes:
                return


def edit_to_trap(advc: Path, rooms: Path) -> float:
    """The median time from an edit until the prover's trap, the last finding, is shown."""
    editor, uri, text = Editor(advc, "lsp"), rooms.resolve().as_uri(), rooms.read_text()
    editor.tell("initialize", {"capabilities": {}}, id=1)
    editor.hear()
    editor.tell("initialized", {})
    document = {"uri": uri, "languageId": "advc", "version": 0, "text": text}
    editor.tell("textDocument/didOpen", {"textDocument": document})
    editor.wait_for(0, "trap")
    times = []
    for version in range(1, 32):
        change = {"text": f"# edit {version}\n{text}"}
        params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}
        began = time.perf_counter()
        editor.tell("textDocument/didChange", params)
        editor.wait_for(version, "trap")
        times.append(time.perf_counter() - began)
    editor.close()
    return statistics.median(times)
