"""Holds the marks of `secateur analyse` against Stockfish, BitBully and the results of professional games of Go."""

import argparse
import json
import math
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import SECATEUR, locate

# lichess's curve for Stockfish's centipawns, and the losses that earn each mark.
LICHESS_SLOPE = 0.00368208
INACCURACY, MISTAKE, BLUNDER = 0.05, 0.10, 0.15

Row = dict[str, Any]


def review(game: str, records: str, *flags: str) -> str:
    command = [SECATEUR, "analyse", "--game", game, *flags, "-"]
    return subprocess.run(command, input=records, capture_output=True, text=True, check=True).stdout


def reviewed_rows(game: str, records: str) -> list[Row]:
    return [json.loads(line) for line in review(game, records, "--json").splitlines()]


def stockfish_rows(games: Path, nodes: int) -> Iterator[Row]:
    """Stockfish's score of every position, for the mover. Each game is searched from its end."""
    import chess.engine
    import chess.pgn

    with chess.engine.SimpleEngine.popen_uci(locate("stockfish")) as engine, games.open() as file:
        engine.configure({"Hash": 128})
        for number, game in enumerate(iter(lambda: chess.pgn.read_game(file), None), 1):
            for node in reversed([game, *game.mainline()]):
                info = engine.analyse(node.board(), chess.engine.Limit(nodes=nodes), game=number)
                score, best = info["score"].relative, next((move.uci() for move in info.get("pv", [])), None)
                value = {"mate": score.mate()} if score.is_mate() else {"cp": score.score()}
                yield {"game": number, "ply": node.ply() + 1, "best": best, **value}


def chance(row: Row) -> float:
    return float(row["mate"] > 0) if "mate" in row else 1 / (1 + math.exp(-LICHESS_SLOPE * row["cp"]))


def against_stockfish(arguments: argparse.Namespace) -> None:
    if not arguments.reference.exists():
        rows = list(stockfish_rows(arguments.games, arguments.nodes))
        arguments.reference.write_text("".join(json.dumps(row) + "\n" for row in rows))
    known = {(row["game"], row["ply"]): row for row in map(json.loads, arguments.reference.read_text().splitlines())}
    moves = []
    for row in reviewed_rows("chess", arguments.games.read_text()):
        before, after = (known[row["game"], row["ply"] + step] for step in (0, 1))
        loss = 0 if before.get("best") == row["move"] else chance(before) + chance(after) - 1
        moves.append((row["mark"], loss))
        if (row["mark"] in ("mistake", "blunder") and loss < INACCURACY) or (loss >= BLUNDER and not row["mark"]):
            print(f"{row}: Stockfish has {before}, then {after}")
    ours = [loss for mark, loss in moves if mark in ("mistake", "blunder")]
    theirs = [mark for mark, loss in moves if loss >= BLUNDER]
    print(f"Of our {len(ours)} mistakes and blunders in {len(moves)} moves, Stockfish marks", end=" ")
    print(f"{sum(loss >= INACCURACY for loss in ours)}, and {sum(loss >= MISTAKE for loss in ours)} as one of those.")
    print(f"Of its {len(theirs)} blunders we mark {sum(map(bool, theirs))}, and {theirs.count('blunder')} as blunders.")


def against_bitbully(arguments: argparse.Namespace) -> None:
    """The games are played by BitBully, with from none to nearly all of the moves at random."""
    from bitbully import BitBully, Board

    judge, luck = BitBully(opening_book="12-ply-dist"), random.Random(arguments.seed)
    games, changes = [], []
    for number in range(arguments.count):
        moves: list[int] = []
        while not (board := Board(moves)).is_game_over():
            scores = judge.score_all_moves(board)
            best, errs = max(scores.values()), luck.random() < (number / arguments.count) ** 2
            moves.append(luck.choice([column for column in sorted(scores) if errs or scores[column] == best]))
            changes.append(max(min(scores[moves[-1]], 1), -1) != max(min(best, 1), -1))
        games.append("".join(str(column + 1) for column in moves))
    marks = [row["mark"] for row in reviewed_rows("connect4", "\n".join(games))]
    wrong = sum(mark != ("blunder" if is_change else None) for mark, is_change in zip(marks, changes, strict=True))
    print(f"{len(marks)} moves, of which {sum(changes)} change the result; {wrong} are marked wrongly.")


def against_results(arguments: argparse.Namespace) -> None:
    games = re.split(r"(?=\(;FF\[4\]CA)", review("go", arguments.games.read_text()))[1:]
    right = 0
    for number, game in enumerate(games, 1):
        black, result = float(re.findall(r"SBKV\[([\d.]+)", game)[-1]), re.findall(r"RE\[([^]]*)", game)[0]
        if (black > 50) == result.startswith("B"):
            right += 1
        else:
            print(f"game {number}: {result}, but Black ends at {black} %")
    print(f"{right} of {len(games)} reviews end with the recorded winner ahead.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    of_chess, of_connect4, of_go = map(commands.add_parser, ["chess", "connect4", "go"])
    of_chess.add_argument("games", type=Path)
    of_chess.add_argument("reference", type=Path, help="Stockfish's scores; made if it does not exist")
    of_chess.add_argument("--nodes", type=int, default=2_000_000)
    of_chess.set_defaults(run=against_stockfish)
    of_connect4.add_argument("--count", type=int, default=20)
    of_connect4.add_argument("--seed", type=int, default=1)
    of_connect4.set_defaults(run=against_bitbully)
    of_go.add_argument("games", type=Path)
    of_go.set_defaults(run=against_results)
    parsed = parser.parse_args()
    parsed.run(parsed)
