"""Secateur's Syzygy prober against python-chess's."""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import chess
import chess.syzygy

from common import SECATEUR, timed, uci
from endgames import scatter

TABLEBASE_WIN = 20_000


def expected_score(board: chess.Board, move: chess.Move, tables: chess.syzygy.Tablebase) -> int:
    """The centipawns that protocol.md promises for a move."""
    after = board.copy()
    after.push(move)
    if board.is_zeroing(move):
        distance = {2: -1, 1: -101, 0: 0, -1: 101, -2: 1}[tables.probe_wdl(after)]
    else:
        distance = -tables.probe_dtz(after)
        distance += (distance > 0) - (distance < 0)
    sign = (distance > 0) - (distance < 0)
    return sign * (TABLEBASE_WIN - abs(distance) if abs(distance) + board.halfmove_clock <= 100 else 1)


def around_en_passant(chance: random.Random) -> chess.Board:
    """A position of KPvKP in which en passant is legal, or will be after a double step."""
    while True:
        board = scatter("KPvKP", chance)
        for move in list(board.legal_moves):
            after = board.copy()
            after.push(move)
            if after.has_legal_en_passant():
                return chance.choice([board, after])


def scores(folder: Path, count: int, endings: list[str]) -> bool:
    """Every move of random positions has the same result and distance, unless the engine has seen a mate."""
    endings = endings or sorted({file.stem for file in folder.glob("*.rtbw")} - {"KBvK", "KNvK"}) + ["en passant"]
    chance, tally = random.Random(1), Counter[str]()
    with (
        chess.syzygy.open_tablebase(str(folder)) as tables,
        uci(SECATEUR, SyzygyPath=folder, Hash=1, MultiPV=200) as engine,
    ):
        for number in range(count):
            ending = endings[number % len(endings)]
            board = around_en_passant(chance) if ending == "en passant" else scatter(ending, chance)
            board = board.mirror() if chance.random() < 0.5 else board
            board.halfmove_clock = 0 if board.ep_square else chance.choice([0, 0, chance.randrange(98)])
            if board.is_game_over():
                continue
            lines = [line.split() for line in timed(engine, f"fen {board.fen()}", "depth 1 nodes 400")[0]]
            found = {line[line.index("pv") + 1]: line[line.index("score") + 1 :][:2] for line in lines if "pv" in line}
            tally["positions"] += 1
            for move in board.legal_moves:
                (unit, value), expected = found[move.uci()], expected_score(board, move, tables)
                agrees = int(value) * expected > 0 if unit == "mate" else int(value) == expected
                tally["mates" if unit == "mate" else "saved by the rule" if abs(expected) == 1 else "others"] += 1
                if not agrees:
                    print(f"{board.fen()} {move}: {unit} {value}, and not {expected}")
                    tally["disagreements"] += 1
    print(dict(tally))
    return not tally["disagreements"]


def made_up_header(ending: str, chance: random.Random) -> bytes:
    """The start of a table of results, with its pieces and digits in any order that the format allows."""
    white, black = ending.split("v")
    groups = Counter(
        ["PNBRQK".index(letter) + 1 for letter in white] + ["PNBRQK".index(letter) + 9 for letter in black]
    )
    # The side with fewer pawns leads.
    pawns = sorted((piece for piece in (1, 9) if piece in groups), key=lambda piece: groups[piece])
    singles = [piece for piece in groups if groups[piece] == 1]

    def part() -> list[int]:
        leaders = pawns or chance.sample(singles, min(3, len(singles)))
        rest = chance.sample([piece for piece in groups if piece not in leaders], len(groups) - len(leaders))
        named = max(1, len(pawns))
        return chance.sample(range(named + len(rest)), named) + [p for p in leaders + rest for _ in range(groups[p])]

    parts = [low | high << 4 for _ in range(4 if pawns else 1) for low, high in zip(part(), part())]
    return bytes([0x71, 0xE8, 0x23, 0x5D, (white != black) + 2 * bool(pawns), *parts])


def indexes(count: int) -> bool:
    """Prints tests/data/syzygy.indexes: where python-chess looks for a position in a table of five to seven men."""
    chance = random.Random(1)
    endings = sorted(ending for ending in chess.syzygy.tablenames(piece_count=7) if len(ending) > 5)
    rare = ["KNNNvK", "KRRvKNN", "KQQQQQvK", "KPPPPPvK", "KPPvKP", "KPPvKPP", "KRPvKRP", "KPPPvKPP", "KRBvKRB"]
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            ending = chance.choice(endings) if number % 2 else rare[number // 2 % len(rare)]
            header, board = made_up_header(ending, chance), scatter(ending, chance)
            board = board.mirror() if chance.random() < 0.5 else board
            path = Path(folder, ending + ".rtbw")
            path.write_bytes((header + bytes(len(header) % 2) + b"\x80\x02" * 8).ljust(144, b"\0"))
            with (
                mock.patch.object(chess.syzygy._Table, "decompress_pairs", return_value=2) as read,
                chess.syzygy._WdlTable(str(path)) as table,
            ):
                table.probe_wdl_table(board)
            print(ending, header.hex(), read.call_args.args[1], board.board_fen(), "wb"[not board.turn])
    return True


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["scores", "indexes"])
    parser.add_argument("folder", type=Path, nargs="?", help="for scores, the real tables")
    parser.add_argument("--count", type=int, default=54, help="positions")
    parser.add_argument("--endings", nargs="+", default=[], help="for scores, such as KRvKP; by default all")
    arguments = parser.parse_args()
    if arguments.check == "indexes":
        return indexes(arguments.count)
    return scores(arguments.folder or parser.error("scores needs a folder"), arguments.count, arguments.endings)


if __name__ == "__main__":
    raise SystemExit(0 if main() else 1)
