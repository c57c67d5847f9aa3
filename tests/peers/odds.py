"""Fits a game's win-draw-loss table to the engine's own games, or its review curve to people's games."""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit

from common import SECATEUR

# The amounts of material at which the table has a row.
ROWS = {"chess": [6, 20, 45, 78], "draughts": [8, 20, 36], "othello": [16, 44]}
CHESS_VALUES = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9}
# A larger score is a tablebase's, and no estimate.
LARGEST_ESTIMATE = 10_000
# An Othello position with fewer empty squares is solved on a clock.
SOLVED_DISCS = 46


def material(game: str, fen: str) -> int:
    if game == "chess":
        return sum(CHESS_VALUES.get(letter, 0) for letter in fen.split()[0].lower())
    return len(re.findall(r"\d+", fen)) if game == "draughts" else 64 - fen.count("-")


def is_first_to_move(game: str, fen: str) -> bool:
    return fen[0] == "W" if game == "draughts" else fen.split()[1] in "wX"


def records(path: Path) -> list[str]:
    return [text for text in re.split(r"(?=\[Event |\(;GM)", path.read_text(errors="replace")) if text.strip()]


def winner(record: str) -> int:
    """1 if the first player won, 0 for a draw, and -1 for a loss."""
    if counts := re.search(r'\[Result "(\d+)-(\d+)"', record):
        return int(np.sign(int(counts[1]) - int(counts[2])))
    lead = re.search(r"RE\[([-+\d.]+)", record)
    return int(np.sign(float(lead[1]))) if lead else 0


def reviewed(game: str, path: Path, depth: int) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Each record, with a row for each of its moves."""
    command = [SECATEUR, "analyse", "--game", game, "--depth", str(depth), "--hash", "1", "--json", str(path)]
    output, rows = subprocess.run(command, capture_output=True, text=True, check=False).stdout, defaultdict(list)
    for row in map(json.loads, output.splitlines()):
        rows[row["game"]].append(row)
    return ((record, rows[number]) for number, record in enumerate(records(path), 1))


def recorded_scores(record: str) -> list[float | None]:
    """The score that `match` wrote for each move."""
    notes = re.findall(r"(?<![A-Z])[BW]\[\w\w/?([^]]*)\]" if record.startswith("(") else r"\{([^}]*)\}", record)
    return [100 * float(found[0]) if (found := re.match(r"[-+]?\d+\.\d+(?=/)", note)) else None for note in notes]


def fit_table(game: str, path: Path) -> None:
    samples = [
        (score, material(game, row["fen"]), winner(record) * (1 if is_first_to_move(game, row["fen"]) else -1))
        for record, rows in reviewed(game, path, 1)
        if "forfeit" not in record
        for score, row in zip(recorded_scores(record), rows, strict=False)
        if score is not None and abs(score) < LARGEST_ESTIMATE
    ]
    scores, amounts, results = np.array([one for one in samples if game != "othello" or one[1] < SOLVED_DISCS]).T

    def chances(logarithms: Any) -> Any:
        even, spread = (np.interp(amounts, ROWS[game], row) for row in np.exp(logarithms).reshape(2, -1))
        win, loss = expit((scores - even) / spread), expit((-scores - even) / spread)
        return np.array([loss, 1 - win - loss, win])

    def surprise(logarithms: Any) -> float:
        return float(-np.log(np.choose(results.astype(int) + 1, chances(logarithms)) + 1e-4).mean())

    fitted = minimize(surprise, np.full(2 * len(ROWS[game]), np.log(100))).x
    rows = zip(ROWS[game], *np.exp(fitted).reshape(2, -1), strict=True)
    print(f"{len(scores)} positions:", ", ".join(f"({at}, {even:.0f}.0, {spread:.0f}.0)" for at, even, spread in rows))
    draws = chances(fitted)[1]
    for low in np.arange(0, 1, 0.2):
        if (band := (low <= draws) & (draws < low + 0.2)).any():
            expected, seen = draws[band].mean(), (results[band] == 0).mean()
            print(f"{band.sum()} positions: {expected:.0%} draws expected, {seen:.0%} seen")


def fit_curve(game: str, path: Path) -> None:
    samples = [
        (row["cp"], (1 + winner(record) * (1 if is_first_to_move(game, row["fen"]) else -1)) / 2)
        for record, rows in reviewed(game, path, 6)
        for row in rows
        if abs(row.get("cp", LARGEST_ESTIMATE)) < LARGEST_ESTIMATE
    ]
    scores, points = np.array(samples).T
    fitted = minimize_scalar(lambda scale: ((expit(scores / scale) - points) ** 2).mean(), bounds=(10, 5000))
    print(f"{len(scores)} positions: the review scale is {fitted.x:.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["table", "curve"])
    parser.add_argument("game", choices=list(ROWS))
    parser.add_argument("games", type=Path)
    arguments = parser.parse_args()
    (fit_table if arguments.what == "table" else fit_curve)(arguments.game, arguments.games)
