"""How well Go's positions are read, beside GNU Go and the results of people's games.

go_reading.py ladders [--count N]        lost ladders that GNU Go has confirmed, and how many of them are run
go_reading.py counts FOLDER [--count N]  final_score on counted games that lack a rank, which training leaves out
go_reading.py problems FOLDER            life-and-death problems in SGF, a second each, beside GNU Go
"""

import argparse
import json
import random
import re
import subprocess
from pathlib import Path

from common import SECATEUR
from go import COLOURS, COLUMNS, Gtp, gnu_go, secateur

SIZE = 19
LADDER_SIMULATIONS = 2000
# Old collections often give the result, but leave the endgame out. A record with fewer moves than this is such a one.
WHOLE_GAME = 200
# The runner's stone is at the origin, and these stones put it in atari.
CHASERS = [(0, -1), (1, 0), (0, 1), (-1, 1)]
PROGRAMS = (
    r"P[BW]\[(DeepZenGo|Master|Zen|Magist|AlphaGo|Handol|DolBaram|GLOBIS|wasabi|esora1|southern|Fine ?Art|Golaxy)\b"
)

Point = tuple[int, int]


def vertex(point: Point) -> str:
    return f"{COLUMNS[point[0]]}{point[1] + 1}"


def ladder(chance: random.Random) -> tuple[list[tuple[int, Point]], Point]:
    """The moves of an opening and of a ladder's first steps, each with its side, and the runner's last liberty."""
    runner, origin = chance.randrange(2), (chance.randrange(9, 16), chance.randrange(9, 16))
    flips, is_transposed = [chance.random() < 0.5 for _ in range(2)], chance.random() < 0.5

    def placed(offset: Point) -> Point:
        column, row = (
            SIZE - 1 - at - by if flip else at + by for at, by, flip in zip(origin, offset, flips, strict=True)
        )
        return (row, column) if is_transposed else (column, row)

    steps = chance.randrange(5)
    path = [(-((step + 1) // 2), -(step // 2)) for step in range(steps + 2)]
    moves = [(runner, placed(path[0]))] + [(1 - runner, placed(stone)) for stone in CHASERS]
    for step, (column, row) in enumerate(path[1:-1]):
        moves += [(runner, placed((column, row))), (1 - runner, placed((column - 1 + step % 2, row - step % 2)))]
    lines = (2, 3, 9, 15, 16)
    free = [(column, row) for column in lines for row in lines]
    free = [spot for spot in free if all(max(abs(spot[0] - at[0]), abs(spot[1] - at[1])) > 2 for _, at in moves)]
    opening: list[tuple[int, Point]] = []
    for side in [runner] * 3 + [0, 1] * chance.randrange(1, 4):
        spot = chance.choice(free)
        free = [other for other in free if max(abs(spot[0] - other[0]), abs(spot[1] - other[1])) > 1] or free
        opening.append((side, spot))
    return opening + moves, placed(path[-1])


def ladders(count: int) -> None:
    chance, tried, run = random.Random(1), 0, 0
    with secateur(1) as ours, gnu_go(1) as theirs:
        ours.call(f"secateur-nodes {LADDER_SIMULATIONS}")
        while tried < count:
            moves, liberty = ladder(chance)
            if len({point for _, point in moves}) < len(moves):
                continue
            for engine in (ours, theirs):
                engine.begin(SIZE)
                for side, point in moves:
                    engine.call(f"play {COLOURS[side]} {vertex(point)}")
            runner = moves[0][0]
            stone = vertex(next(point for side, point in reversed(moves) if side == runner))
            if theirs.call(f"findlib {stone}") != vertex(liberty) or theirs.call(f"defend {stone}") != "0":
                continue
            tried += 1
            if ours.call(f"reg_genmove {COLOURS[runner]}") == vertex(liberty):
                run += 1
                print("run:", *(f"{COLOURS[side][0]} {vertex(point)}" for side, point in moves), flush=True)
    print(f"{run} of {count} lost ladders are run")


def lead(result: str) -> float:
    return 0.0 if result == "0" else float(result[2:]) * (1 if result[0] == "B" else -1)


def counts(folder: Path, count: int) -> None:
    games: list[tuple[Path, str]] = []
    for path in sorted(folder.glob("**/*.sgf")):
        text = path.read_text(errors="replace")
        result = re.search(r"RE\[([BW]\+\d+(\.\d+)?)\]", text)
        is_trained_on = "BR[" in text and "WR[" in text
        is_by_people = not re.search(PROGRAMS, text, re.IGNORECASE) and not re.search(
            "computer|alphago", path.name.lower()
        )
        # Without its komi, nobody could count a game.
        if result and "KM[" in text and is_by_people and not is_trained_on:
            games.append((path, result[1]))
    verdicts: list[tuple[bool, bool, bool]] = []
    with secateur(1) as engine:
        for path, recorded in random.Random(1).sample(games, count):
            engine.call(f"loadsgf {path}")
            ours, moves = engine.call("final_score"), len(re.findall(r";[BW]\[", path.read_text(errors="replace")))
            verdicts.append((ours[0] == recorded[0], lead(ours) == lead(recorded), moves >= WHOLE_GAME))
            if ours[0] != recorded[0]:
                print(f"{path.name}, after {moves} moves: {ours}, and not {recorded}", flush=True)
    for name, chosen in ("games", verdicts), ("whole games", [verdict for verdict in verdicts if verdict[2]]):
        winners, margins, _ = map(sum, zip(*chosen, strict=True))
        print(f"of {len(chosen)} {name}, {winners} have the recorded winner, and {margins} the recorded margin")


def gnu_go_answer(engine: Gtp, position: str) -> str:
    """GNU Go may choose only among the points within a line of the stones."""
    rows, mover, _ = position.split()
    cells = [re.sub(r"\d+", lambda gap: "." * int(gap[0]), row) for row in reversed(rows.split("/"))]
    board = {(column, row): cell for row, line in enumerate(cells) for column, cell in enumerate(line)}
    stones = [point for point, cell in board.items() if cell != "."]
    engine.begin(len(cells))
    for stone in stones:
        engine.call(f"play {COLOURS[board[stone] == 'o']} {vertex(stone)}")
    spans = [range(min(lines) - 1, max(lines) + 2) for lines in zip(*stones, strict=True)]
    near = [
        vertex(point) for point, cell in board.items() if cell == "." and point[0] in spans[0] and point[1] in spans[1]
    ]
    return engine.call(f"restricted_genmove {COLOURS[mover == 'o']} {' '.join(near)}").lower()


def problems(folder: Path) -> None:
    text = "".join(path.read_text() for path in sorted(folder.glob("*.sgf")))
    command = [SECATEUR, "solve", "--game", "go", "--json", "-"]
    # A wrong answer makes the exit status 1.
    output = subprocess.run(command, input=text, text=True, capture_output=True, check=False).stdout
    *rows, total = map(json.loads, output.splitlines())
    checked = [row for row in rows if row.get("expected")]
    with gnu_go(1) as engine:
        theirs = sum(gnu_go_answer(engine, row["fen"]) in row["expected"].split(" or ") for row in checked)
    print(f"{len(checked)} of {len(rows)} records are local problems with a marked answer")
    print(f"Secateur solves {total['ok']}, and GNU Go {theirs}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=["ladders", "counts", "problems"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    parser.add_argument("--count", type=int)
    arguments = parser.parse_args()
    match arguments.check:
        case "ladders":
            ladders(arguments.count or 100)
        case "counts":
            counts(arguments.folder, arguments.count or 200)
        case _:
            problems(arguments.folder)


if __name__ == "__main__":
    main()
