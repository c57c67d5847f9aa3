"""The readers of records, and `analyse`, against other programs.

records.py count GAME FILE...            games read and refused, by cause
records.py agree GAME FILE... [-n N]     last positions against python-chess, pydraughts or GNU Go
records.py analysed                      the same referees read what `analyse` writes
records.py speed FILE                    PGN against python-chess, and at ten times the size
"""

import argparse
import io
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from common import SECATEUR, locate

QUICK = ["--nodes", "1", "--hash", "1"]


def rows(game: str, path: Path) -> list[dict[str, Any]]:
    done = subprocess.run([SECATEUR, "solve", "--game", game, "--json", *QUICK, path], capture_output=True, check=False)
    found = [row for row in map(json.loads, done.stdout.splitlines()) if "line" in row]
    return found or [{"line": 0, "status": "bad", "errors": [done.stderr.decode().split(": ", 2)[-1].strip()]}]


def count(game: str, paths: list[Path]) -> None:
    read, causes, examples = 0, Counter[str](), {}
    for path in paths:
        for row in rows(game, path):
            if row["status"] != "bad":
                read += 1
                continue
            cause = re.sub(r"'[^']*'( \(\w+\))?", "…", row["errors"][0])
            causes[cause] += 1
            examples[cause] = f"{path.name}:{row['line']}: {row['errors'][0][:60]}"
    print(f"{read} read, {causes.total()} refused")
    for cause, number in causes.most_common():
        print(f"{number:7}  {cause}  [{examples[cause]}]")


def chess_ends(path: Path) -> Iterator[object]:
    import chess.pgn

    stream = io.StringIO(path.read_text())
    while game := chess.pgn.read_game(stream):
        yield None if game.errors else game.end().board().fen().split()[:3]


def draughts_pieces(fen: str) -> object:
    mover, *sides = fen.split(":")[:3]
    return mover, [sorted(side[1:].split(",")) for side in sides]


def draughts_ends(path: Path) -> Iterator[object]:
    import draughts
    from draughts.PDN import PDNReader

    for game in PDNReader(pdn_text=path.read_text()).games:
        board = draughts.Board(fen=game.tags.get("FEN", "startpos"))
        for move in game.moves:
            board.push(draughts.Move(board, pdn_move=move))
        yield draughts_pieces(board.fen)


def go_stones(fen: str) -> object:
    lines = [re.sub(r"\d+", lambda run: "." * int(run[0]), line) for line in fen.split()[0].split("/")]
    points = [
        (f"{'ABCDEFGHJKLMNOPQRST'[x]}{len(lines) - y}", stone)
        for y, line in enumerate(lines)
        for x, stone in enumerate(line)
    ]
    return [sorted(name for name, stone in points if stone == colour) for colour in "xo"]


def go_ends(path: Path) -> Iterator[object]:
    with tempfile.NamedTemporaryFile(suffix=".sgf") as copy:
        # GTP has no way to quote a name with a space in it.
        Path(copy.name).write_bytes(path.read_bytes())
        script = f"loadsgf {copy.name}\nlist_stones black\nlist_stones white\n"
        done = subprocess.run(
            [locate("gnugo"), "--mode", "gtp"], input=script, capture_output=True, text=True, check=True
        )
    loaded, *lists = done.stdout.strip().split("\n\n")
    yield [sorted(stones.split()[1:]) for stones in lists] if loaded.startswith("=") else None


# A referee's last positions, with none for a game that it refuses; and ours in the same form.
REFEREES: dict[str, tuple[Callable[[Path], Iterator[object]], Callable[[str], object]]] = {
    "chess": (chess_ends, lambda fen: fen.split()[:3]),
    "draughts": (draughts_ends, draughts_pieces),
    "go": (go_ends, go_stones),
}


def agree(game: str, paths: list[Path]) -> int:
    """The games compared. A file that the referee cannot read whole is passed over."""
    (ends, form), same, skipped = REFEREES[game], 0, 0
    for path in paths:
        ours = [form(row["fen"]) if "fen" in row else None for row in rows(game, path)]
        try:
            theirs = list(ends(path))
        except Exception:  # noqa: BLE001
            theirs = []
        if len(theirs) != len(ours):
            skipped += 1
            continue
        for number, (one, other) in enumerate(zip(ours, theirs, strict=True), 1):
            assert one is None or other is None or one == other, f"{path}, game {number}: {one} is not {other}"
            same += one is not None and other is not None
    print(f"{game}: {same} last positions agree; {skipped} of {len(paths)} files were passed over")
    return same


def analysed() -> None:
    """Weak engines play, so that there are mistakes to mark."""
    import chess.pgn

    with tempfile.TemporaryDirectory() as folder:
        for game in REFEREES:
            played, noted = Path(folder, "played"), Path(folder, game)
            engines = [
                "--engine",
                "name=a",
                "--engine",
                "name=b",
                "--games",
                "2",
                "--option",
                "Hash=1",
                *(["--size", "7"] * (game == "go")),
            ]
            played.unlink(missing_ok=True)
            for command in (
                ["match", *engines, "--nodes", "30", "-o", str(played)],
                ["analyse", "--nodes", "60" if game == "go" else "300", "--hash", "1", str(played)],
            ):
                text = subprocess.run(
                    [SECATEUR, *command, "--game", game], capture_output=True, text=True, check=True
                ).stdout
            assert "better line" in text, text
            # GNU Go reads a file's first game only.
            noted.write_text(re.split(r"\n(?=\(;FF)", text)[0])
            assert agree(game, [noted]) == (1 if game == "go" else 2)
        with Path(folder, "chess").open() as stream:
            first = chess.pgn.read_game(stream)
        assert first and all(node.eval() is not None for node in first.mainline())
        assert all(node.parent.variations[1:] for node in first.mainline() if node.nags)


def speed(path: Path) -> None:
    import chess.pgn

    def ours(*arguments: str) -> tuple[float, int]:
        process = subprocess.Popen([SECATEUR, *arguments], stdout=subprocess.DEVNULL)
        peak = 0
        # A child's own figure for memory would count this process, from which it was forked.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.02)
        return ended[2].ru_utime + ended[2].ru_stime, peak

    start, games = time.process_time(), 0
    with path.open() as stream:
        while game := chess.pgn.read_game(stream):
            game.end().board()
    usual, start = time.process_time() - start, time.process_time()
    with path.open() as stream:
        # This visitor replays the moves and builds no tree: the quickest way to the last position.
        while chess.pgn.read_game(stream, Visitor=chess.pgn.BoardBuilder):
            games += 1
    least = time.process_time() - start
    # Asked for no openings, `genfens` reads and replays its book and does nothing else.
    reading, _ = ours(f"genfens 0 seed 1 book {path}", "quit")
    once, memory = ours("solve", "--json", *QUICK, str(path))
    for name, seconds in (("read and replayed", reading), ("with a search and a row each", once)):
        ratios = f"{usual / seconds:.1f} times python-chess, or {least / seconds:.1f} if it keeps no game"
        print(f"{games} games {name}: {seconds:.3f} s, {ratios}")
    with tempfile.NamedTemporaryFile(suffix=".pgn") as longer:
        Path(longer.name).write_bytes((path.read_bytes() + b"\n") * 10)
        tenfold, peak = ours("solve", "--json", *QUICK, longer.name)
    print(f"ten times the file: {tenfold / once:.1f} times as long, in {peak} KiB against {memory}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=["count", "agree", "analysed", "speed"])
    parser.add_argument("words", nargs="*")
    parser.add_argument("-n", type=int, help="files to draw at random; a folder stands for its files")
    arguments = parser.parse_args()
    if arguments.check == "analysed":
        return analysed()
    if arguments.check == "speed":
        return speed(Path(arguments.words[0]))
    game, *names = arguments.words
    paths = [file for path in map(Path, names) for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    paths = random.Random(1).sample(paths, arguments.n) if arguments.n else paths
    if arguments.check == "count":
        return count(game, paths)
    agree(game, paths)


if __name__ == "__main__":
    main()
