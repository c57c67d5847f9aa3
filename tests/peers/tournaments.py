"""Tournaments of `secateur match`: their ratings, their survival of kills, their size and their speed."""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from common import SECATEUR, locate, resident_mebibytes
from matches import replay_pgn

ELO_PER_LOGIT = 400 / math.log(10)
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
# For each pairing, the first engine's points in each pair of games.
Results = dict[tuple[str, str], list[float]]


def match(*flags: str) -> list[str]:
    return [SECATEUR, "match", "--json", *flags]


def totals_of(command: list[str]) -> Any:
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1])


def games_of(path: Path) -> list[tuple[int, str, str, str, str]]:
    """Each game's round, players, result and moves, as python-chess reads them."""
    import chess.pgn

    games = []
    with path.open() as file:
        while game := chess.pgn.read_game(file):
            assert not game.errors, game.errors
            tags, moves = game.headers, " ".join(move.uci() for move in game.mainline_moves())
            games.append((int(tags["Round"]), tags["White"], tags["Black"], tags["Result"], moves))
    return sorted(games)


def zermelo(results: Results) -> dict[str, float]:
    """Zermelo's iteration, which shares nothing with the Newton's method of the program."""
    strengths = {name: 1.0 for pairing in results for name in pairing}
    sums = {pairing: (sum(pairs), 2 * len(pairs)) for pairing, pairs in results.items()}
    for _ in range(300):
        for name in strengths:
            own = {pairing: total for pairing, total in sums.items() if name in pairing}
            points = sum(won if pairing[0] == name else games - won for pairing, (won, games) in own.items())
            weight = sum(games / (strengths[one] + strengths[other]) for (one, other), (_, games) in own.items())
            strengths[name] = points / weight
    mean = statistics.mean(map(math.log, strengths.values()))
    return {name: ELO_PER_LOGIT * (math.log(strength) - mean) for name, strength in strengths.items()}


def check_ratings(path: Path, totals: Any) -> None:
    """The errors are compared with those of a bootstrap, which draws each pairing's pairs again."""
    games, luck = games_of(path), random.Random(1)
    results: Results = defaultdict(list)
    for (_, white, black, result, _), (_, _, _, other, _) in zip(games[::2], games[1::2], strict=True):
        results[white, black].append(POINTS[result] + 1 - POINTS[other])
    draws = ({key: luck.choices(pairs, k=len(pairs)) for key, pairs in results.items()} for _ in range(300))
    fitted, samples = zermelo(results), list(map(zermelo, draws))
    for rating in totals["ratings"]:
        name, elo, error = rating["name"], rating["elo"], rating["elo_error"]
        spread = 1.96 * statistics.stdev(sample[name] for sample in samples)
        print(f"{name}: {elo:+.2f} ± {error:.1f}; independently {fitted[name]:+.2f} ± {spread:.1f}")
        assert abs(elo - fitted[name]) < 0.05 and 0.75 < error / spread < 1.33


def killed(arguments: argparse.Namespace, folder: Path) -> None:
    """Each run is killed at a random moment after a random number of games, so that all ten kills find it at work."""
    engines = [word for nodes in (100, 130, 170, 220) for word in ("--engine", f"name=n{nodes}", f"nodes={nodes}")]
    command = match(*engines, "--hash", "1", "--games", str(arguments.games), "--concurrency", "2", "-o")
    whole, broken, luck = folder / "whole.pgn", folder / "broken.pgn", random.Random(arguments.seed)
    totals = totals_of([*command, str(whole)])
    for _ in range(10):
        flags = [*command, str(broken), "--resume"]
        with subprocess.Popen(flags, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdout
            for _ in range(luck.randrange(totals["games"] // 12)):
                process.stdout.readline()
            time.sleep(0.02 * luck.random())
            process.kill()
    before = len(games_of(broken))
    assert totals_of([*command, str(broken), "--resume"]) == totals and games_of(broken) == games_of(whole)
    print(
        f"Ten kills left {before} games, and the resumed tournament has the same {totals['games']} as an unbroken one."
    )
    check_ratings(whole, totals)


def peers(arguments: argparse.Namespace, folder: Path) -> None:
    others = [("--engine", f"cmd={locate(name)}") for name in ("stockfish", "ethereal-chess", "toga2")]
    for flags in (
        ["--engine", *(word for words in others for word in words), "--tc", "40/2"],
        ["--engine", "ponder=true", *others[0], "ponder=true", "--tc", "2+0.02"],
    ):
        path = folder / f"{flags[-1][0]}.pgn"
        totals = totals_of(match(*flags, "--hash", "16", "--games", str(arguments.games), "-o", str(path)))
        assert totals["faults"] == 0 and len(replay_pgn(path.read_text())) == totals["games"], totals
        print(f"{flags[-1]}: no fault, and replayed: {totals}")


def large(_: argparse.Namespace, folder: Path) -> None:
    """100 engines play 22 games in each pairing, from positions that are a mate in one."""
    book, path = folder / "book.epd", folder / "games.pgn"
    book.write_text("".join(f"6k1/5ppp/8/8/8/8/8/{rank} w - -\n" for rank in ("R6K", "1R5K", "2R4K", "3R3K")))
    flags = ["--engine"] * 100 + ["--hash", "1", "--depth", "1", "--games", "22", "--openings", str(book)]
    command, began = match(*flags, "-o", str(path)), time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        for count, _line in enumerate(process.stdout or (), 1):
            if count in (1000, 10_000, 50_000, 100_000):
                seconds = time.perf_counter() - began
                print(f"{count} games: {resident_mebibytes(process.pid):.1f} MiB after {seconds:.0f} s", flush=True)
    assert process.returncode == 0
    began = time.perf_counter()
    games = totals_of([*command, "--resume"])["games"]
    print(f"Resuming {games} games in {path.stat().st_size >> 20} MiB took {time.perf_counter() - began:.1f} s.")


def speed(arguments: argparse.Namespace, folder: Path) -> None:
    """Both managers play the same games, to their ends, and write them to a file."""
    engine, book = locate(arguments.engine), folder / "book.epd"
    fens = subprocess.check_output([SECATEUR, f"genfens {arguments.games // 2} seed 1 book None", "quit"], text=True)
    book.write_text(fens.replace("info string genfens ", ""))
    ours = [SECATEUR, "match", "--engine", f"cmd={engine}", "--engine", f"cmd={engine}", "--nodes", "100"]
    ours += ["--hash", "1", "--no-adjudication", "--games", str(arguments.games), "--openings", str(book)]
    ours += ["--concurrency", str(os.cpu_count()), "-o", "ours.pgn"]
    theirs = [arguments.fastchess, "-engine", f"cmd={engine}", "name=a", "-engine", f"cmd={engine}", "name=b"]
    theirs += ["-each", "nodes=100", "option.Hash=1", "-rounds", str(arguments.games // 2), "-repeat"]
    theirs += ["-openings", f"file={book}", "format=epd", "-concurrency", str(os.cpu_count())]
    theirs += ["-pgnout", "file=theirs.pgn"]
    rates: list[list[float]] = [[], []]
    for _ in range(5):
        for command, rate in zip((ours, theirs), rates, strict=True):
            began = time.perf_counter()
            subprocess.run(command, cwd=folder, capture_output=True, check=True)
            rate.append(60 * arguments.games / (time.perf_counter() - began))
    plies = [sum(len(game[-1].split()) for game in games_of(folder / name)) for name in ("ours.pgn", "theirs.pgn")]
    own, other = map(statistics.median, rates)
    print(f"{own:.0f} games a minute against {other:.0f}, or {own / other:.2f} times; {plies[0]} and {plies[1]} plies")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    checks = {check.__name__: check for check in (killed, peers, large, speed)}
    parser.add_argument("check", choices=checks)
    parser.add_argument("--games", type=int, default=40, help="for each pairing")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--engine", default="stockfish", help="the engine that `speed` drives")
    parser.add_argument("--fastchess", default="fastchess")
    parsed = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        checks[parsed.check](parsed, Path(scratch))
