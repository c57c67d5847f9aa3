"""Othello and Connect Four beside their specialists. docs/performance.md has the commands."""

import argparse
import random
import time
from collections.abc import Sequence
from pathlib import Path

from common import SECATEUR, Pipe, field, last_score, timed, uci

SPIEL_NAMES = {"othello": "othello", "connect4": "connect_four"}


def query(engine: Pipe, moves: Sequence[str], question: str) -> list[str]:
    engine.send(f"position startpos moves {' '.join(moves)}")
    return engine.ask(f"query {question}", "response", "info string error")[-1].split()[1:]


def rules(arguments: argparse.Namespace) -> None:
    """Legal moves and results along random games, against OpenSpiel."""
    import pyspiel

    chance = random.Random(1)
    for game, name in SPIEL_NAMES.items():
        with uci(SECATEUR, Game=game) as engine:
            for _ in range(arguments.games):
                state, moves = pyspiel.load_game(name).new_initial_state(), list[str]()
                while not state.is_terminal():
                    actions = state.legal_actions()
                    names = {str(a + 1) if game == "connect4" else state.action_to_string(a): a for a in actions}
                    assert sorted(query(engine, moves, "moves")) == sorted(names), moves
                    moves.append(chance.choice(list(names)))
                    state.apply_action(names[moves[-1]])
                assert query(engine, moves, "result") == [["draw", "p1win", "p2win"][int(state.returns()[0])]], moves
        print(f"{game}: {arguments.games} games agree")


def playouts(_: argparse.Namespace) -> None:
    """Simulations per second from the start position, beside OpenSpiel's C++ MCTS."""
    import pyspiel

    for (game, name), simulations in zip(SPIEL_NAMES.items(), (3000, 100_000)):
        theirs = pyspiel.load_game(name)
        bot = pyspiel.MCTSBot(theirs, pyspiel.RandomRolloutEvaluator(1, 1), 1.4, simulations, 1000, True, 1, False)
        began = time.perf_counter()
        bot.step(theirs.new_initial_state())
        their_rate = simulations / (time.perf_counter() - began)
        with uci(SECATEUR, Game=game, Algorithm="mcts") as engine:
            lines, used = timed(engine, "startpos", f"nodes {max(simulations, 100_000)}")
        rate = field(lines, "nodes") / used
        print(f"{game}: {rate:.0f}/s, OpenSpiel {their_rate:.0f}/s, ratio {rate / their_rate:.1f}")


def perfect(arguments: argparse.Namespace) -> None:
    """Connect Four at 100 ms a move, each judged by BitBully with its book.

    An opening is up to twelve random moves, played with both colours. In every other pair of games the opponent is
    perfect; in the rest, one of its moves in five is random.
    """
    from bitbully import BitBully, Board

    judge, chance = BitBully(opening_book="12-ply-dist"), random.Random(arguments.seed)
    judged = spoiled = defences = longest = 0
    with uci(SECATEUR, Game="connect4") as engine:
        for pair in range(arguments.games // 2):
            opening = list[str]()
            while len(opening) < pair // 2 % 13 or query(engine, opening, "result") != ["none"]:
                legal = query(engine, opening, "moves")
                opening = [*opening, chance.choice(legal)] if legal else []
            for ours in (0, 1):
                moves = opening.copy()
                engine.send("ucinewgame")
                while query(engine, moves, "result") == ["none"]:
                    board = Board([int(move) - 1 for move in moves])
                    scores = {str(column + 1): score for column, score in judge.score_all_moves(board).items()}
                    best = max(scores.values())
                    if len(moves) % 2 != ours:
                        errs = pair % 2 == 1 and chance.random() < 0.2
                        moves.append(chance.choice([move for move in sorted(scores) if errs or scores[move] == best]))
                        continue
                    move = timed(engine, f"startpos moves {' '.join(moves)}", "movetime 100")[0][-1].split()[1]
                    judged += 1
                    defences += best < 0
                    longest += scores[move] == best < 0
                    if scores[move] < min(best, 1) and best >= 0:
                        spoiled += 1
                        print(f"after {''.join(moves)}, {move} spoils the result: {scores}", flush=True)
                    moves.append(move)
    print(f"{spoiled} of {judged} moves spoiled the result; {longest} of {defences} defences were the longest")


def bitbully(arguments: argparse.Namespace) -> None:
    """Connect Four sets with no book, on one thread. Each solver keeps its table from one position to the next."""
    from bitbully import bitbully_core

    solver = bitbully_core.BitBullyCore()
    ours = theirs = 0.0
    with uci(SECATEUR, Game="connect4") as engine:
        for line in arguments.file.read_text().splitlines()[: arguments.games]:
            moves, score = line.split()
            board = bitbully_core.BoardCore()
            board.setBoard([int(column) - 1 for column in moves])
            began = time.perf_counter()
            assert solver.mtdf(board, 0) == int(score)
            theirs += time.perf_counter() - began
            lines, used = timed(engine, f"startpos moves {moves}", "solve")
            assert (last_score(lines) == "cp 0") == (score == "0")
            ours += used
    print(f"{ours:.2f} s, BitBully {theirs:.2f} s, ratio {theirs / ours:.1f}")


def main() -> None:
    tools = {tool.__name__: tool for tool in (rules, playouts, perfect, bitbully)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=tools)
    parser.add_argument("file", nargs="?", type=Path, help="one of Pascal Pons' sets")
    parser.add_argument("--games", type=int, default=100, help="games, or positions")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.file is None and arguments.tool == "bitbully":
        parser.error("bitbully needs a file")
    tools[arguments.tool](arguments)


if __name__ == "__main__":
    main()
