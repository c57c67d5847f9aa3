"""What the comparisons with other programs share: pipes, paths and error bars."""

import math
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

SECATEUR = os.environ.get("SECATEUR", str(Path(__file__).parents[2] / "target/release/secateur"))


def locate(program: str) -> str:
    """A program's path. Debian keeps its engines in a folder that not every PATH has."""
    found = shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if found is None:
        raise SystemExit(f"{program} is not installed")
    return found


class Pipe:
    """A program that is spoken to line by line."""

    def __init__(self, *command: str) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, *lines: str) -> None:
        assert self.process.stdin
        self.process.stdin.write("".join(line + "\n" for line in lines))
        self.process.stdin.flush()

    def until(self, *prefixes: str) -> list[str]:
        """The lines up to and including the next that starts with one of `prefixes`."""
        lines = []
        for line in self.process.stdout or ():
            lines.append(line.strip())
            if line.startswith(prefixes):
                return lines
        raise EOFError(f"{self.process.args!r} ended before {prefixes}")

    def ask(self, line: str, *prefixes: str) -> list[str]:
        self.send(line)
        return self.until(*prefixes)


def field(lines: Sequence[str], name: str) -> int:
    """The last number that follows `name` in a search's output."""
    words = " ".join(lines).split()
    return int(next(words[at + 1] for at in reversed(range(len(words))) if words[at] == name))


def summary(points: Sequence[float]) -> str:
    """A match's score, with its 95 % interval."""
    mean = sum(points) / len(points)
    margin = 1.96 * math.sqrt(sum((point - mean) ** 2 for point in points)) / len(points)
    tally = f"+{points.count(1)} ={points.count(0.5)} -{points.count(0)}"
    return f"{100 * mean:.1f} % ± {100 * margin:.1f} over {len(points)} games ({tally})"


def uci(program: str, **options: object) -> Pipe:
    """A UCI engine, ready to search. Options that it does not declare are left out."""
    engine = Pipe(locate(program))
    declared = engine.ask("uci", "uciok")
    for name, value in options.items():
        if any(line.startswith(f"option name {name} type") for line in declared):
            engine.send(f"setoption name {name} value {value}")
    engine.ask("isready", "readyok")
    return engine


def timed(engine: Pipe, position: str, go: str, end: str = "bestmove") -> tuple[list[str], float]:
    """A search's output, and its seconds."""
    engine.send(f"position {position}")
    engine.ask("isready", "readyok")
    start = time.perf_counter()
    return engine.ask(f"go {go}", end), time.perf_counter() - start


def last_score(lines: Sequence[str]) -> str:
    """Such as `cp 12` or `mate -1`."""
    return " ".join(next(line for line in reversed(lines) if " score " in line).split(" score ")[1].split()[:2])


def resident_mebibytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)], text=True)) / 1024
