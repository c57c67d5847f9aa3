"""Each `UCI_Elo` level against the next, in any two-player game. The engine is its own referee."""

import argparse
import itertools
import random

from common import SECATEUR, Pipe, summary, timed, uci
from solver_peers import query

RANDOM_PLIES = 2


def play(players: list[Pipe], seed: int) -> float:
    """The first player's points."""
    chance, moves = random.Random(seed), list[str]()
    for player in players:
        player.send(f"setoption name Seed value {seed}", "ucinewgame")
    while (result := query(players[0], moves, "result")) == ["none"]:
        if len(moves) < RANDOM_PLIES:
            moves.append(chance.choice(query(players[0], moves, "moves")))
        else:
            lines, _ = timed(players[len(moves) % 2], f"startpos moves {' '.join(moves)}", "movetime 10000")
            moves.append(lines[-1].split()[1])
    return {"p1win": 1.0, "draw": 0.5, "p2win": 0.0}[result[0]]


def at_level(game: str, elo: int) -> Pipe:
    return uci(SECATEUR, Game=game, Hash=4, UCI_LimitStrength="true", UCI_Elo=elo)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("levels", type=int, nargs="+", help="in rising order")
    parser.add_argument("--games", type=int, default=40)
    arguments = parser.parse_args()
    for low, high in itertools.pairwise(arguments.levels):
        with at_level(arguments.game, low) as weak, at_level(arguments.game, high) as strong:
            seeds = range(arguments.games // 2)
            points = [play([strong, weak], seed) for seed in seeds] + [1 - play([weak, strong], seed) for seed in seeds]
        print(f"{arguments.game}, {high} against {low}: {summary(points)}", flush=True)


if __name__ == "__main__":
    main()
