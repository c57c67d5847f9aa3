"""Othello and Connect Four beside their specialists. docs/performance.md has the commands."""

import argparse
import random
import time
from collections.abc import Sequence
from pathlib import Path

from common import SECATEUR, Pipe, field, last_score, locate, summary, timed, uci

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


def play_rhino(engine: Pipe, rhino: Pipe, opening: Sequence[str], ours: str) -> float:
    moves = list[str]()
    while (result := query(engine, moves, "result")) == ["none"]:
        colour = ("black", "white")[len(moves) % 2]
        if len(moves) < len(opening):
            move = opening[len(moves)]
        elif query(engine, moves, "moves") == ["pass"]:
            move = "pass"
        elif colour == ours:
            move = engine.ask("go movetime 50", "bestmove")[-1].split()[1]
        else:
            moves.append(rhino.ask(f"genmove {colour}", "=", "?")[-1].split()[1])
            continue
        if move != "pass":
            assert rhino.ask(f"play {colour} {move}", "=", "?")[-1] == "=", moves
        moves.append(move)
    return 0.5 if result == ["draw"] else float((result == ["p1win"]) == (ours == "black"))


def rhino(arguments: argparse.Namespace) -> None:
    """Othello at 50 ms a move against GRhino, from random six-ply openings with both colours."""
    chance, points = random.Random(1), []
    with uci(SECATEUR, Game="othello") as engine:
        for _ in range(arguments.games // 2):
            opening = list[str]()
            while len(opening) < 6:
                opening.append(chance.choice(query(engine, opening, "moves")))
            for ours in ("black", "white"):
                with Pipe(locate("gtp-rhino"), "-l", str(arguments.level)) as peer:
                    engine.send("ucinewgame")
                    points.append(play_rhino(engine, peer, opening, ours))
                print(f"against GRhino level {arguments.level}: {summary(points)}", flush=True)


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
    tools = {tool.__name__: tool for tool in (rules, playouts, rhino, bitbully)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=tools)
    parser.add_argument("file", nargs="?", type=Path, help="one of Pascal Pons' sets")
    parser.add_argument("--games", type=int, default=100, help="games, or positions")
    parser.add_argument("--level", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.file is None and arguments.tool == "bitbully":
        parser.error("bitbully needs a file")
    tools[arguments.tool](arguments)


if __name__ == "__main__":
    main()
