"""Holds the marks of `secateur analyse` against Stockfish, BitBully, KataGo and the results of games of Go."""

import argparse
import json
import math
import random
import re
import resource
import statistics
import subprocess
import tempfile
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


def reviewed_rows(game: str, records: str, *flags: str) -> list[Row]:
    """Also prints the processor time that the review took."""

    def seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, text = seconds(), review(game, records, "--json", *flags)
    print(f"The review took {seconds() - start:.0f} s of processor time.")
    return [json.loads(line) for line in text.splitlines()]


def reference(path: Path, rows: Iterator[Row]) -> dict[tuple[int, int], Row]:
    """A peer's rows by their game and ply. They are computed only if no earlier run has left them at `path`."""
    if not path.exists():
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return {(row["game"], row["ply"]): row for row in map(json.loads, path.read_text().splitlines())}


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
    known = reference(arguments.reference, stockfish_rows(arguments.games, arguments.nodes))
    moves = []
    for row in reviewed_rows("chess", arguments.games.read_text(), *arguments.flags.split()):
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


def katago_rows(games: Path, network: Path, visits: int) -> Iterator[Row]:
    """KataGo's lead for the mover in every position. The games must be even ones on 19×19, with no variations."""
    queries = []
    for number, game in enumerate(re.split(r"(?m)^(?=\(;)", games.read_text())[1:], 1):
        komi, points = float(re.findall(r"KM\[([\d.]+)", game)[0]), re.findall(r";([BW])\[([a-s]{2})\]", game)
        moves = [[colour, f"({ord(column) - 97},{ord(row) - 97})"] for colour, (column, row) in points]
        board = {"rules": "japanese" if komi < 7 else "chinese", "komi": komi, "boardXSize": 19, "boardYSize": 19}
        queries.append({"id": str(number), "moves": moves, "analyzeTurns": list(range(len(moves) + 1)), **board})
    with tempfile.NamedTemporaryFile("w") as config:
        threads = "numAnalysisThreads=1\nnumSearchThreads=1\nnumEigenThreadsPerModel=1\nnnMaxBatchSize=1\n"
        print(f"{threads}maxVisits={visits}\nreportAnalysisWinratesAs=SIDETOMOVE", file=config, flush=True)
        command = [locate("katago"), "analysis", "-config", config.name, "-model", str(network)]
        asked = "".join(json.dumps(query) + "\n" for query in queries)
        output = subprocess.run(command, input=asked, stdout=subprocess.PIPE, text=True, check=True).stdout
    for answer in map(json.loads, output.splitlines()):
        yield {"game": int(answer["id"]), "ply": answer["turnNumber"] + 1, "lead": answer["rootInfo"]["scoreLead"]}


def against_katago(arguments: argparse.Namespace) -> None:
    """KataGo's points lost are the fall in the mover's lead from one position to the next."""
    known = reference(arguments.reference, katago_rows(arguments.games, arguments.network, arguments.visits))
    lost, leads = [], []
    for row in reviewed_rows("go", arguments.games.read_text(), *arguments.flags.split()):
        before, after = (known[row["game"], row["ply"] + step]["lead"] for step in (0, 1))
        lost.append((row["lead_lost"], max(before + after, 0)))
        leads.append((row["lead"], -after))
    for name, pairs in ("points lost", lost), ("lead", leads):
        ours, theirs = zip(*pairs, strict=True)
        error = statistics.mean(abs(one - other) for one, other in pairs)
        print(f"{name}: r = {statistics.correlation(ours, theirs):.2f} over {len(pairs)} moves,", end=" ")
        print(f"means {statistics.mean(ours):.2f} and {statistics.mean(theirs):.2f}, mean difference {error:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    of_chess, of_connect4, of_go, of_katago = map(commands.add_parser, ["chess", "connect4", "go", "katago"])
    of_chess.add_argument("games", type=Path)
    of_chess.add_argument("reference", type=Path, help="Stockfish's scores; made if it does not exist")
    of_chess.add_argument("--nodes", type=int, default=2_000_000)
    of_chess.set_defaults(run=against_stockfish)
    of_connect4.add_argument("--count", type=int, default=20)
    of_connect4.add_argument("--seed", type=int, default=1)
    of_connect4.set_defaults(run=against_bitbully)
    of_go.add_argument("games", type=Path)
    of_go.set_defaults(run=against_results)
    of_katago.add_argument("games", type=Path)
    of_katago.add_argument("reference", type=Path, help="KataGo's leads; made if it does not exist")
    of_katago.add_argument("network", type=Path)
    of_katago.add_argument("--visits", type=int, default=8)
    of_katago.set_defaults(run=against_katago)
    for command in of_chess, of_katago:
        command.add_argument("--flags", default="", help="for our review, as in --flags='--nodes 100'")
    parsed = parser.parse_args()
    parsed.run(parsed)
