"""Fits the constants of src/games/othello/sigma.rs: how far deeper searches stray from shallower ones."""

import argparse
import random
import statistics
from collections import defaultdict
from collections.abc import Iterator

from common import SECATEUR, Pipe, field, last_score, uci

# Beyond this lead in either direction, a misjudged margin no longer changes a move.
LOPSIDED = 3000
SOLVED_EMPTIES = 20
MOST_EMPTIES = 48


def searches(engine: Pipe, games: int, depth: int) -> Iterator[tuple[int, dict[int, int]]]:
    """Along games from random openings: the empty squares, and the score at each depth. The last is exact."""
    chance = random.Random(1)
    for _ in range(games):
        moves: list[str] = []
        while True:
            engine.send("ucinewgame", f"position startpos moves {' '.join(moves)}")
            legal = engine.ask("query moves", "response")[-1].split()[1:]
            empties = 60 - len(moves) + moves.count("pass")
            if not legal or empties <= depth:
                break
            if len(moves) < 8 or chance.random() < 0.05:
                moves.append(chance.choice(legal))
                continue
            scores = {0: field(engine.ask("eval", "info"), "cp")}
            lines = engine.ask(f"go depth {depth}", "bestmove")
            scores |= {field([line], "depth"): field([line], "cp") for line in lines if " cp " in line}
            if empties <= SOLVED_EMPTIES:
                scores[empties] = int(last_score(engine.ask("go solve", "bestmove")).split()[1])
            if abs(scores[0]) < LOPSIDED and empties <= MOST_EMPTIES:
                yield empties, scores
            moves.append(lines[-1].split()[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--depth", type=int, default=10)
    parser.add_argument("--eval-file", default="")
    arguments = parser.parse_args()
    squares: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    # A build with the feature `tune` prunes less while it is measured.
    with uci(SECATEUR, Game="othello", Hash=8, EvalFile=arguments.eval_file, mpc_sigma_percent=200) as engine:
        for empties, scores in searches(engine, arguments.games, arguments.depth):
            for deep, score in scores.items():
                for shallow in range(deep // 2 + 1):
                    if shallow in scores and shallow < deep:
                        squares[empties, shallow, deep].append((score - scores[shallow]) ** 2)
    deviations = {key: statistics.fmean(values) ** 0.5 for key, values in squares.items()}

    def fit(noise: int) -> tuple[float, int, float, float]:
        stages = [empties for empties, _, _ in deviations]
        plies = [found / (deep - low + noise / (1 + low)) ** 0.5 for (_, low, deep), found in deviations.items()]
        slope, at_end = statistics.linear_regression(stages, plies)
        errors = [(ply / (at_end + slope * empties) - 1) ** 2 for empties, ply in zip(stages, plies, strict=True)]
        return statistics.fmean(errors) ** 0.5, noise, at_end, slope

    error, noise, at_end, slope = min(fit(noise) for noise in range(12))
    print(f"PLY_AT_THE_END {at_end:.0f}, PLY_AN_EMPTY {slope:.1f}, NOISE_PLIES {noise}: off by {error:.0%}")


if __name__ == "__main__":
    main()
