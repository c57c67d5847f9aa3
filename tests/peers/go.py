"""Go beside GNU Go and OpenSpiel.

go.py rules [--games N]   the legal moves agree with GNU Go's along random games
go.py match [--games N]   9x9, komi 7.5, 1,000 simulations a move, against GNU Go level 10
go.py clock [--seconds S] one 19x19 game against GNU Go on an absolute clock
go.py boards FOLDER       dead stones on the finished boards of online-go/score-estimator
go.py speed               simulations a second beside OpenSpiel's, and with two threads
"""

import argparse
import importlib
import itertools
import random
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

import common
from common import SECATEUR, Pipe, locate, summary

KOMI = 7.5
COLOURS = ("black", "white")
COLUMNS = "ABCDEFGHJKLMNOPQRST"
HASH_MIB = 64


class Gtp(Pipe):
    def call(self, command: str) -> str:
        """The reply's text. A refusal, such as that of an illegal move, is an error."""
        reply = "\n".join(self.ask(command, "\n")).strip()
        if not reply.startswith("="):
            raise RuntimeError(f"{self.process.args!r} answered {command!r} with {reply!r}")
        return reply[1:].strip()

    def begin(self, size: int) -> None:
        for command in (f"boardsize {size}", "clear_board", f"komi {KOMI}"):
            self.call(command)


def gnu_go(seed: int, *options: str) -> Gtp:
    rules = ("--chinese-rules", "--positional-superko")
    return Gtp(locate("gnugo"), "--mode", "gtp", *rules, "--level", "10", "--seed", str(seed), *options)


def secateur(seed: int) -> Gtp:
    engine = Gtp(SECATEUR, "--protocol", "gtp")
    engine.call(f"secateur-setoption name Seed value {seed}")
    engine.call(f"secateur-setoption name Hash value {HASH_MIB}")
    return engine


def check_rules(games: int) -> None:
    chance = random.Random(1)
    positions = 0
    with Pipe(SECATEUR, "--game", "go") as ours, gnu_go(1) as theirs:
        for game in range(games):
            size = (2, 3, 4, 5, 7, 9, 13, 19)[game % 8]
            theirs.begin(size)
            moves: list[str] = []
            # GNU Go remembers only 500 moves, and superko needs them all.
            while len(moves) < min(4 * size * size, 450) and moves[-2:] != ["pass", "pass"]:
                colour = COLOURS[len(moves) % 2]
                ours.send(f"position fen {'/'.join([str(size)] * size)} x {KOMI} moves {' '.join(moves)}")
                legal = sorted(ours.ask("query moves", "response")[-1].split()[1:])
                expected = sorted([*theirs.call(f"all_legal {colour}").lower().split(), "pass"])
                if legal != expected:
                    raise SystemExit(f"{size}x{size} after {moves}: we differ on {set(legal) ^ set(expected)}")
                moves.append(chance.choice(legal))
                theirs.call(f"play {colour} {moves[-1]}")
                positions += 1
    print(f"the legal moves agree in {positions} positions of {games} games")


@dataclass
class Game:
    result: str = ""
    moves: list[str] = field(default_factory=list)
    our_seconds: float = 0.0


def play(ours: Gtp, theirs: Gtp, size: int, our_side: int, clock: float | None = None) -> Game:
    """Each program checks the other's moves, and GNU Go counts."""
    game = Game()
    ours.begin(size)
    theirs.begin(size)
    while game.moves[-2:] != ["pass", "pass"]:
        side = len(game.moves) % 2
        mover, other = (ours, theirs) if side == our_side else (theirs, ours)
        if mover is ours and clock is not None:
            ours.call(f"time_left {COLOURS[side]} {int(clock - game.our_seconds)} 0")
        start = time.monotonic()
        move = mover.call(f"genmove {COLOURS[side]}").lower()
        game.our_seconds += time.monotonic() - start if mover is ours else 0
        if move == "resign" and mover is ours and clock is not None:
            # The point is to reach the end, and it never resigns on so few playouts.
            ours.call("secateur-nodes 199")
            continue
        if move == "resign":
            game.result = "WB"[side] + "+Resign"
            return game
        other.call(f"play {COLOURS[side]} {move}")
        game.moves.append(move)
    game.result = theirs.call("final_score")
    return game


def match(games: int, first_seed: int, playouts: int) -> None:
    points: list[float] = []
    for seed in range(first_seed, first_seed + games):
        side = seed % 2
        with secateur(seed) as ours, gnu_go(seed) as theirs:
            ours.call(f"secateur-nodes {playouts}")
            game = play(ours, theirs, 9, side)
            count = "" if game.result.endswith("Resign") else f" (our count {ours.call('final_score')})"
        points.append(float(game.result[0] == "BW"[side]))
        print(f"seed {seed} as {COLOURS[side]}: {game.result}{count}; {' '.join(game.moves)}", flush=True)
    print(summary(points))


def clock_game(seconds: int) -> None:
    with secateur(1) as ours, gnu_go(1, "--never-resign") as theirs:
        ours.call(f"time_settings {seconds} 0 0")
        game = play(ours, theirs, 19, 0, seconds)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{ours.process.pid}/status").read_text())[0]
        print(f"{game.result} (our count {ours.call('final_score')}) as black after {len(game.moves)} legal moves")
    print(f"{game.our_seconds:.1f} of {seconds} s used; peak memory {int(peak) / 1024:.0f} MiB with Hash {HASH_MIB}")
    if game.our_seconds > seconds:
        raise SystemExit("lost on time")


def read_board(path: Path) -> tuple[list[list[int]], list[list[int]]]:
    """The stones (1 for Black, -1 for White) and the marks of the dead ones, by rows from the top."""
    rows = [line.split() for line in path.read_text().splitlines() if re.match(r"\s*-?\d", line)]
    numbers = [[int(word) for word in row] for row in rows]
    return numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]


def finished_boards(folder: Path) -> None:
    paths = sorted(folder.glob("**/*.game"))
    agreed = 0
    for path in paths:
        stones, marks = read_board(path)
        size = len(stones)
        dead = set()
        with secateur(1) as engine:
            engine.begin(size)
            for row, column in itertools.product(range(size), repeat=2):
                vertex = f"{COLUMNS[column]}{size - row}"
                if stones[row][column]:
                    engine.call(f"play {COLOURS[stones[row][column] < 0]} {vertex}")
                    dead |= {vertex} if marks[row][column] else set()
            ours = set(engine.call("final_status_list dead").split())
        agreed += ours == dead
        if ours != dead:
            print(f"{path.name}: we keep {sorted(dead - ours)}, and take {sorted(ours - dead)}")
    print(f"{agreed} of {len(paths)} boards have the marked dead stones")


def our_rates(threads: int, playouts: int) -> tuple[float, float]:
    """Simulations from the empty 9x9 board in a second of CPU time, and in one of real time."""
    with Pipe(SECATEUR, "--game", "go") as engine:
        engine.send(f"setoption name Threads value {threads}")
        lines = engine.ask(f"go nodes {playouts}", "bestmove")
        tasks = Path(f"/proc/{engine.process.pid}/task").iterdir()
        cpu_seconds = sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9
    return common.field(lines, "nodes") / cpu_seconds, common.field(lines, "nps")


def open_spiel_rate(simulations: int) -> float:
    """The same for its C++ MCTS with one random rollout a simulation, in CPU time."""
    spiel = importlib.import_module("pyspiel")
    game = spiel.load_game("go", {"board_size": 9, "komi": KOMI})
    bot = spiel.MCTSBot(game, spiel.RandomRolloutEvaluator(1, 1), 2.0, simulations, 1000, False, 1, False)
    start = time.process_time()
    bot.step(game.new_initial_state())
    return simulations / (time.process_time() - start)


def speed() -> None:
    (ours, alone), (_, together) = our_rates(1, 10_000), our_rates(2, 20_000)
    theirs = open_spiel_rate(10_000)
    print(f"simulations a CPU second: Secateur {ours:.0f}, OpenSpiel {theirs:.0f}, ratio {ours / theirs:.1f}")
    print(f"simulations a real second: one thread {alone:.0f}, two {together:.0f}, ratio {together / alone:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=["rules", "match", "clock", "boards", "speed"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="of the match's first game")
    parser.add_argument("--playouts", type=int, default=1_000)
    parser.add_argument("--seconds", type=int, default=120)
    arguments = parser.parse_args()
    match arguments.check:
        case "rules":
            check_rules(arguments.games)
        case "match":
            match(arguments.games, arguments.seed, arguments.playouts)
        case "clock":
            clock_game(arguments.seconds)
        case "boards":
            finished_boards(arguments.folder)
        case _:
            speed()


if __name__ == "__main__":
    main()
