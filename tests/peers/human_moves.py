"""How often each `UCI_Elo` level plays the move that a person played, in a PGN file of chess games."""

import argparse
import math
import statistics
from collections.abc import Iterator
from pathlib import Path

import chess.pgn

from common import SECATEUR, uci

# Before this ply, people mostly play from memory.
FIRST_PLY = 11


def read_games(path: Path, every: int) -> Iterator[tuple[str, list[str]]]:
    """The start and the moves of each game whose index, from 0, is a multiple of `every`, as Chess960 spells them."""
    with path.open(encoding="utf-8-sig") as file:
        while game := chess.pgn.read_game(file):
            board, moves = game.board(), []
            start = board.shredder_fen()
            for move in game.mainline_moves():
                moves.append(board.uci(move, chess960=True))
                board.push(move)
            yield start, moves
            for _ in range(every - 1):
                chess.pgn.skip_game(file)


def agreement(games: list[tuple[str, list[str]]], elo: int, stride: int) -> str:
    """The share of the people's moves that the level plays too. Its interval counts each game as one sample."""
    tallies = []
    options = {"UCI_Chess960": "true", "OwnBook": "false", "UCI_LimitStrength": "true", "UCI_Elo": elo}
    with uci(SECATEUR, Hash=16, **options) as engine:
        for number, (start, moves) in enumerate(games):
            engine.send(f"setoption name Seed value {number + 2}", "ucinewgame")
            hits, plies = 0, range(FIRST_PLY - 1 + number % stride, len(moves), stride)
            for ply in plies:
                search = f"position fen {start} moves {' '.join(moves[:ply])}\ngo movetime 60000"
                hits += engine.ask(search, "bestmove")[-1].split()[1] == moves[ply]
            tallies.append((hits, len(plies)))
    total = sum(count for _, count in tallies)
    share = sum(hits for hits, _ in tallies) / total
    deviation = statistics.pstdev(hits - share * count for hits, count in tallies)
    margin = 1.96 * deviation * math.sqrt(len(games)) / total
    return f"{100 * share:.1f} % ± {100 * margin:.1f} of {total} moves in {len(games)} games"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("levels", type=int, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="use only the games whose index is a multiple of this")
    parser.add_argument("--stride", type=int, default=1, help="use only one ply in this many")
    arguments = parser.parse_args()
    games = list(read_games(arguments.pgn, arguments.every))
    for elo in arguments.levels:
        print(f"{elo}: {agreement(games, elo, arguments.stride)}", flush=True)


if __name__ == "__main__":
    main()
