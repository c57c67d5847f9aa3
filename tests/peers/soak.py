"""Many quick chess games between two long-lived engines, some on two threads and some pondering."""

import argparse
import faulthandler
import random
import time

import chess
import chess.engine

from chess_peers import is_over
from common import SECATEUR, resident_mebibytes

CLOCK, INCREMENT = 1.0, 0.01
RANDOM_PLIES = 6
# python-chess would wait for a lost `bestmove` for ever. No game lasts this many seconds.
PATIENCE = 60
# Games after which memory has reached its working size, and how much it may vary from then on.
WARM_UP, SLACK_MEBIBYTES = 20, 8


def play(engines: dict[bool, chess.engine.SimpleEngine], number: int) -> float:
    """The least time that a clock showed. python-chess raises on a crash or an illegal move."""
    faulthandler.dump_traceback_later(PATIENCE, exit=True)
    chance, board, lowest = random.Random(number), chess.Board(), CLOCK
    clocks = dict.fromkeys(chess.COLORS, CLOCK)
    # One engine at a time takes a second core, so two cores are enough.
    special = chance.choice(chess.COLORS)
    engines[special].configure({"Threads": 2 if number % 10 == 1 else 1})
    engines[not special].configure({"Threads": 1})
    while not is_over(board):
        if board.ply() < RANDOM_PLIES:
            board.push(chance.choice(list(board.legal_moves)))
            continue
        white, black = clocks[chess.WHITE], clocks[chess.BLACK]
        limit = chess.engine.Limit(white_clock=white, black_clock=black, white_inc=INCREMENT, black_inc=INCREMENT)
        ponders = number % 10 == 2 and board.turn == special
        began = time.perf_counter()
        move = engines[board.turn].play(board, limit, game=number, ponder=ponders).move
        clocks[board.turn] -= time.perf_counter() - began
        if move is None or clocks[board.turn] < 0:
            raise SystemExit(f"game {number}: no move in time in {board.fen()}")
        lowest = min(lowest, clocks[board.turn])
        clocks[board.turn] += INCREMENT
        board.push(move)
    return lowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first game, which seeds it")
    arguments = parser.parse_args()
    with (
        chess.engine.SimpleEngine.popen_uci(SECATEUR) as white,
        chess.engine.SimpleEngine.popen_uci(SECATEUR) as black,
    ):
        engines, sizes = {chess.WHITE: white, chess.BLACK: black}, []
        for number in range(arguments.first, arguments.first + arguments.games):
            lowest = play(engines, number)
            for engine in engines.values():
                engine.ping()
            sizes.append(max(resident_mebibytes(engine.transport.get_pid()) for engine in engines.values()))
            print(f"game {number}: {sizes[-1]:.0f} MiB, lowest clock {1000 * lowest:.0f} ms", flush=True)
    print(f"{len(sizes)} games without a fault; {max(sizes[:WARM_UP]):.0f} MiB early on, {max(sizes):.0f} at most")
    if max(sizes) > max(sizes[:WARM_UP]) + SLACK_MEBIBYTES:
        raise SystemExit("memory has grown")


if __name__ == "__main__":
    main()
