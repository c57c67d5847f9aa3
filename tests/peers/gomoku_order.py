"""Fits the tables of src/games/gomoku/ordering.rs: a softmax over the moves of self-play games, by their shapes."""

import argparse
import struct
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
SIZE, STRIDE, REACH = 15, 20, 4
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]
BLOCKED, EMPTY, OWN = range(3)
CLOSED_TWO, SPLIT_TWO, OPEN_TWO, CLOSED_THREE, SPLIT_THREE, OPEN_THREE, CLOSED_FOUR, OPEN_FOUR, FIVE = range(1, 10)
PAIRS, ROOMS = FIVE * (FIVE + 1) // 2, 7
# Beyond this score the game is decided, and the move says little.
DECIDED = 3000
# The unit of the tables, and the rank that a played move has on average.
LOGIT, PLAYED = 100, 100


@cache
def shape(window: tuple[int, ...]) -> int:
    """What a stone makes between two halves of a line."""
    if any(all(cell == OWN for cell in window[first : first + REACH]) for first in range(REACH + 1)):
        return FIVE
    later = [shape((*window[:at], OWN, *window[at + 1 :])) for at, cell in enumerate(window) if cell == EMPTY]
    threes = later.count(SPLIT_THREE) + later.count(OPEN_THREE)
    tests = [
        (later.count(FIVE) > 1, OPEN_FOUR),
        (FIVE in later, CLOSED_FOUR),
        (later.count(OPEN_FOUR) > 1, OPEN_THREE),
        (OPEN_FOUR in later, SPLIT_THREE),
        (CLOSED_FOUR in later, CLOSED_THREE),
        (threes > 2, OPEN_TWO),
        (threes > 0, SPLIT_TWO),
        (CLOSED_THREE in later, CLOSED_TWO),
    ]
    return next((found for holds, found in tests if holds), 0)


def positions(path: Path) -> Iterator[tuple[Numbers, int]]:
    """Each undecided position of an undamaged self-play file, with 1 for the mover's stones, and the cell played."""
    data, at = path.read_bytes(), 28
    while at < len(data):
        length, _, _, opening = struct.unpack_from("<HBhH", data, at + 2)
        words = struct.unpack_from(f"<{(length - 5) // 2}h", data, at + 9)
        board = np.zeros((SIZE, SIZE), dtype=np.int64)
        scores = [DECIDED] * opening + list(words[opening + 1 :: 2])
        for code, score in zip(words[:opening] + words[opening::2], scores, strict=True):
            row, column = divmod(code - 1, STRIDE)
            if abs(score) < DECIDED and np.count_nonzero(board) < 80:
                yield board, row * SIZE + column
            board = -board
            board[row, column] = -1
        at += length + 8


def examples(path: Path) -> Iterator[tuple[Numbers, int]]:
    """For each position with a choice: the weights that each move sums, and the number of the move played."""
    shapes = np.array([shape(window) for window in product(range(3), repeat=2 * REACH)])
    edge = np.minimum(np.arange(SIZE), np.arange(SIZE)[::-1])
    room = np.minimum.outer(edge, edge).clip(max=ROOMS - 1).ravel()
    steps = [step for step in range(-REACH, REACH + 1) if step]

    def shapes_of(board: Numbers) -> Numbers:
        padded = np.pad(board + EMPTY, REACH)
        windows = np.zeros((4, SIZE, SIZE), dtype=np.int64)
        for (line, (across, down)), step in product(enumerate(DIRECTIONS), steps):
            windows[line] = 3 * windows[line] + padded[REACH + step * down :, REACH + step * across :][:SIZE, :SIZE]
        return np.sort(shapes[windows].reshape(4, -1), axis=0)

    for board, played in positions(path):
        sides = np.stack([shapes_of(board), shapes_of(-board)])
        is_open = (board.ravel() == 0) & (sides.max(axis=(0, 1)) > 0)
        wins = ((sides[:, 3] >= OPEN_FOUR) | (sides[:, 2] >= CLOSED_FOUR)) & is_open
        is_threatened = bool(wins[1].any())
        cells = np.flatnonzero(is_open & (sides.max(axis=(0, 1)) >= CLOSED_FOUR * is_threatened))
        if played in cells and not wins[0].any() and sides[:, :, cells].max() < FIVE:
            pairs = [
                (2 * is_threatened + side) * PAIRS + high * (high + 1) // 2 + low
                for side in range(2)
                for low, high in combinations(sides[side][:, cells], 2)
            ]
            yield np.stack([*pairs, 4 * PAIRS + room[cells]], axis=1), int(np.searchsorted(cells, played))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="a self-play file, best from a few thousand nodes a move")
    moves, numbers = zip(*examples(parser.parse_args().games), strict=True)
    counts = np.array([len(some) for some in moves])
    starts, summed = np.cumsum(counts) - counts, np.concatenate(moves)
    played = starts + np.array(numbers)
    weights, speed = np.zeros(4 * PAIRS + ROOMS), np.zeros(4 * PAIRS + ROOMS)
    for _ in range(120):
        odds = np.exp(weights[summed].sum(axis=1))
        chances = odds / np.repeat(np.add.reduceat(odds, starts), counts)
        expected = np.bincount(summed.ravel(), np.repeat(chances, summed.shape[1]), len(weights))
        seen = np.bincount(summed[played].ravel(), minlength=len(weights))
        # A few imagined games at weight 0 keep a rare pair of shapes from an extreme value.
        speed = 0.8 * speed + 0.1 * (seen - expected - 5 * weights) / (seen + expected + 10)
        weights += speed
    # Only differences matter to the softmax, but the search also prunes by the rank itself.
    tables, rooms = weights[: 4 * PAIRS].reshape(2, 2, PAIRS), weights[4 * PAIRS :]
    for table, is_its in zip(tables, [summed[played, 0] < PAIRS, summed[played, 0] >= PAIRS], strict=True):
        table += (PLAYED / LOGIT - weights[summed[played[is_its]]].sum(axis=1).mean()) / 12
    print(f"// {len(played)} positions, with a loss of {-np.log(chances[played]).mean():.3f}")
    print("PAIRS =", (LOGIT * tables).round().astype(int).tolist())
    print("ROOM =", (LOGIT * rooms).round().astype(int).tolist())


if __name__ == "__main__":
    main()
