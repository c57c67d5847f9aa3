"""Chess beside other UCI engines, refereed by python-chess. docs/performance.md has the commands."""

import argparse
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.pgn

from common import SECATEUR, Pipe, field, last_score, locate, resident_mebibytes, summary, timed, uci

POSITIONS = [
    "startpos",
    "fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "fen r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
    "fen 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
]


def start(program: str, threads: int = 1) -> Pipe:
    return uci(program, Hash=64, Threads=threads, OwnBook="false")


def position_of(board: chess.Board) -> str:
    return f"fen {board.root().fen()} moves {' '.join(move.uci() for move in board.move_stack)}".removesuffix(" moves ")


def is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_repetition() or board.is_fifty_moves()


def play(board: chess.Board, programs: dict[bool, str], seconds: float, increment: float) -> float:
    """White's points. An illegal move raises; a fallen flag loses, and is reported."""
    clocks = dict.fromkeys(chess.COLORS, seconds)
    with start(programs[chess.WHITE]) as white, start(programs[chess.BLACK]) as black:
        while not is_over(board):
            times = [round(1000 * value) for value in (clocks[chess.WHITE], clocks[chess.BLACK], increment, increment)]
            limits = "wtime {} btime {} winc {} binc {}".format(*times)
            lines, used = timed(white if board.turn else black, position_of(board), limits)
            if used > clocks[board.turn]:
                print(f"{programs[board.turn]} lost on time")
                return float(not board.turn)
            clocks[board.turn] += increment - used
            board.push_uci(lines[-1].split()[1])
    return float(not board.turn) if board.is_checkmate() else 0.5


def match(arguments: argparse.Namespace) -> None:
    """Each opening with both colours."""
    with arguments.file.open() as file:
        games = [chess.pgn.read_game(file) for _ in range(arguments.games // 2)]
    boards = [game.end().board() for game in games if game]

    def points(number: int) -> float:
        ours = number % 2 == 0
        programs = {ours: SECATEUR, not ours: arguments.peer}
        for_white = play(boards[number // 2].copy(), programs, arguments.seconds, arguments.seconds / 100)
        return for_white if ours else 1 - for_white

    with ThreadPoolExecutor(arguments.concurrency) as pool:
        print(f"against {arguments.peer}: {summary(list(pool.map(points, range(2 * len(boards)))))}")


def perft_speed(program: str) -> float:
    with start(program) as engine:
        runs = [timed(engine, position, f"perft {depth}", "Nodes") for position, depth in zip(POSITIONS, (6, 5, 5, 7))]
    return sum(field(lines, "searched:") for lines, _ in runs) / sum(used for _, used in runs)


def search_speed(program: str, threads: int = 1) -> float:
    with start(program, threads) as engine:
        # The first search of an engine also pays for loading and for its memory.
        engine.send("ucinewgame")
        timed(engine, "startpos moves d2d4", "movetime 100")
        runs = [timed(engine, position, "movetime 500")[0] for position in POSITIONS]
    return 1000 * sum(field(lines, "nodes") for lines in runs) / sum(field(lines, "time") for lines in runs)


def start_up(program: str) -> float:
    began = time.perf_counter()
    with uci(program):
        return 1000 * (time.perf_counter() - began)


def stop_latency(engine: Pipe) -> float:
    engine.send("go infinite")
    time.sleep(0.03)
    began = time.perf_counter()
    engine.ask("stop", "bestmove")
    return 1000 * (time.perf_counter() - began)


def compare(title: str, peer: str, rounds: int, measure: Callable[[str], float]) -> None:
    """Medians of runs that alternate between the engines, so that drift touches both alike."""
    runs = [(measure(SECATEUR), measure(peer)) for _ in range(rounds)]
    ours, theirs = (statistics.median(run[side] for run in runs) for side in (0, 1))
    print(f"{title}: {ours:.2f}, {peer} {theirs:.2f}, ratio {ours / theirs:.2f}")


def threads(_: argparse.Namespace) -> None:
    compare("nodes/s, two threads to one", "stockfish", 5, lambda name: search_speed(name, 2) / search_speed(name))


def speed(_: argparse.Namespace) -> None:
    compare("perft, M leaves/s", "stockfish", 3, lambda program: perft_speed(program) / 1e6)
    compare("search, M nodes/s", "ethereal-chess", 3, lambda program: search_speed(program) / 1e6)
    compare("start-up, ms", "ethereal-chess", 21, start_up)
    with start(SECATEUR, 2) as engine:
        print(f"stop, ms: {statistics.median(stop_latency(engine) for _ in range(41)):.2f}")
        timed(engine, "startpos", "movetime 10000")
        print(f"memory with Hash 64 and two threads, MiB: {resident_mebibytes(engine.process.pid):.0f}")


def tactics(arguments: argparse.Namespace) -> None:
    """Best moves found at 200 ms a position."""
    problems = [chess.Board.from_epd(line) for line in arguments.file.read_text().splitlines()]

    def solved(program: str) -> int:
        with start(program) as engine:
            moves = [timed(engine, f"fen {board.fen()}", "movetime 200")[0][-1].split()[1] for board, _ in problems]
        return sum(f"'{move}'" in str(operations["bm"]) for move, (_, operations) in zip(moves, problems))

    with ThreadPoolExecutor(arguments.concurrency) as pool:
        ours, theirs = pool.map(solved, [SECATEUR, arguments.peer])
    print(f"of {len(problems)}: {ours}, {arguments.peer} {theirs}")


def mates(arguments: argparse.Namespace) -> None:
    """Mates found at 100,000 nodes, and claims that the known mate refutes."""
    for program in (SECATEUR, arguments.peer):
        found = false = 0
        with uci(program, Hash=16) as engine:
            for line in arguments.file.read_text().splitlines():
                fen, known = line.rstrip(";").split(" bm #")
                engine.send("ucinewgame")
                kind, value = last_score(timed(engine, f"fen {fen}", "nodes 100000")[0]).split()
                found += kind == "mate"
                false += kind == "mate" and int(value) / int(known) < 1
        print(f"{program}: {found} found, {false} false")


def go_mate(arguments: argparse.Namespace) -> None:
    """The mover's mates that `go mate N` finds within N in 100 ms, and claims that the known mate refutes."""
    problems = [line.rstrip(";").split(" bm #") for line in arguments.file.read_text().splitlines()]
    wins = [(fen, int(known)) for fen, known in problems if int(known) > 0]
    for program in (SECATEUR, arguments.peer):
        found = false = 0
        with uci(program, Hash=16) as engine:
            for fen, known in wins:
                engine.send("ucinewgame")
                kind, value = last_score(timed(engine, f"fen {fen}", f"mate {known} movetime 100")[0]).split()
                found += kind == "mate" and int(value) == known
                false += kind == "mate" and int(value) < known
        print(f"{program}: {found} of {len(wins)} found, {false} false")


def main() -> None:
    tools = {tool.__name__: tool for tool in (match, speed, threads, tactics, mates, go_mate)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=tools)
    parser.add_argument("file", nargs="?", type=Path, help="openings in PGN, or a suite in EPD")
    parser.add_argument("--peer", default="toga2")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=1.0, help="the clock; the increment is a hundredth of it")
    parser.add_argument("--concurrency", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.file is None and arguments.tool not in ("speed", "threads"):
        parser.error(f"{arguments.tool} needs a file")
    locate(SECATEUR)
    tools[arguments.tool](arguments)


if __name__ == "__main__":
    main()
