"""Opening books: Polyglot against python-chess, and the weak levels' openings against people's."""

import argparse
import io
import random
import re
import struct
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import chess
import chess.pgn
import chess.polyglot

from common import SECATEUR, Pipe, uci

Line = tuple[str, ...]
# The games whose index, counted from 0, is a multiple of this are kept out of the built-in book.
HELD_OUT = 5
PLIES = 4
DRAWS = 200


def offered(engine: Pipe, board: chess.Board) -> dict[str, int]:
    """The book's moves and weights. The last move is sent as a move, so that the engine works out en passant itself."""
    before = board.copy()
    moves = [before.pop().uci()] if before.move_stack else []
    engine.send(f"position fen {before.fen(en_passant='fen')} moves {' '.join(moves)}")
    lines = engine.ask("go movetime 1", "bestmove")
    assert not any(line.startswith("info string error") for line in lines), lines
    words = next((line.split()[3:] for line in lines if line.startswith("info string book ")), [])
    assert not words or lines[-1].split()[1] in words, lines
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))


def compare(book: Path, boards: Sequence[chess.Board]) -> None:
    kinds = Counter[str]()
    options = {"Hash": 1, "UCI_Chess960": str(boards[0].chess960).lower(), "BookFile": book}
    with uci(SECATEUR, **options) as engine, chess.polyglot.open_reader(book) as reader:
        for board in boards:
            expected = Counter[str]()
            for entry in reader.find_all(board):
                expected[entry.move.uci()] += entry.weight
                kinds["castling moves"] += board.is_castling(entry.move)
                kinds["promotions"] += entry.move.promotion is not None
                kinds["en passant captures"] += board.is_en_passant(entry.move)
            found = offered(engine, board)
            assert found == expected, (board.fen(en_passant="fen"), found, expected)
            kinds["moves"] += len(expected)
            kinds["positions in the book"] += bool(expected)
            is_pinned = board.has_pseudo_legal_en_passant() and not board.has_legal_en_passant()
            kinds["positions whose en passant capture is illegal"] += is_pinned
    print(f"{book.name}: {len(boards)} positions agree;", ", ".join(f"{n} {kind}" for kind, n in sorted(kinds.items())))


def random_positions(chance: random.Random, is_960: bool) -> Iterator[chess.Board]:
    """Positions of random games that favour pawn moves. Those with no special move are mostly passed over."""
    while True:
        board = chess.Board.from_chess960_pos(chance.randrange(960)) if is_960 else chess.Board()
        while board.ply() < 120 and (moves := list(board.legal_moves)) and not board.is_insufficient_material():
            is_rare = board.has_pseudo_legal_en_passant()
            is_special = any(move.promotion or board.is_castling(move) for move in moves)
            if is_rare or chance.random() < (0.3 if is_special else 0.05):
                yield board.copy(stack=1)
            weights = [
                {chess.PAWN: 6.0, chess.KING: 0.2}.get(board.piece_type_at(m.from_square) or 0, 1) for m in moves
            ]
            board.push(chance.choices(moves, weights)[0])


def illegal_en_passant(chance: random.Random) -> Iterator[chess.Board]:
    """Positions in which a pin or a check forbids en passant. Polyglot's key has the right to it all the same."""
    while True:
        board, file = chess.Board(None), chance.randrange(1, 7)
        board.set_piece_map(
            dict(zip(chance.sample(chess.SQUARES, 5), map(chess.Piece.from_symbol, "KQRBk"), strict=True))
        )
        board.set_piece_at(chess.square(file, 1), chess.Piece.from_symbol("P"))
        board.set_piece_at(chess.square(file + chance.choice([-1, 1]), 3), chess.Piece.from_symbol("p"))
        push = chess.Move(chess.square(file, 1), chess.square(file, 3))
        if board.is_valid() and board.is_legal(push):
            board.push(push)
            if not board.has_legal_en_passant() and not board.is_game_over():
                yield board if chance.random() < 0.5 else mirrored(board)


def mirrored(board: chess.Board) -> chess.Board:
    """The same position and last move, with the colours exchanged."""
    move, image = board.peek(), board.root().mirror()
    image.push(chess.Move(chess.square_mirror(move.from_square), chess.square_mirror(move.to_square)))
    return image


def write_book(path: Path, boards: Sequence[chess.Board], chance: random.Random) -> None:
    """A book with every special move and some others. It also has disabled, repeated and illegal entries."""
    entries = []
    for board in boards:
        legal = list(board.legal_moves)
        special = [move for move in legal if move.promotion or board.is_castling(move) or board.is_en_passant(move)]
        stray = chess.Move(*chance.sample(chess.SQUARES, 2))
        for move in [*special, *chance.choices(legal, k=3), stray]:
            target = move.to_square
            # The format has the king take its rook, but some books give the king's own move.
            if move in special and board.is_castling(move) and not board.chess960 and chance.random() < 0.8:
                target = chess.square(7 if board.is_kingside_castling(move) else 0, chess.square_rank(target))
            code = target | move.from_square << 6 | ((move.promotion or 1) - 1) << 12
            weight = chance.choice([0, 1, 65535, chance.randrange(65536), chance.randrange(100)])
            entries.append((chess.polyglot.zobrist_hash(board), code, weight, chance.getrandbits(32)))
    path.write_bytes(b"".join(struct.pack(">QHHI", *entry) for entry in sorted(entries)))


def walk(book: Path, count: int) -> list[chess.Board]:
    """The first positions that a book's own lines reach, breadth first."""
    boards, seen = [chess.Board()], set[int]()
    with chess.polyglot.open_reader(book) as reader:
        for board in boards:
            for entry in reader.find_all(board) if len(boards) < count else ():
                child = board.copy(stack=False)
                child.push(entry.move)
                if (key := chess.polyglot.zobrist_hash(child)) not in seen:
                    seen.add(key)
                    boards.append(child)
    return boards[:count]


def polyglot(books: Sequence[Path], count: int) -> None:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        for name, positions, size in [
            ("random.bin", random_positions(chance, False), count),
            ("chess960.bin", random_positions(chance, True), count // 10),
            ("pinned.bin", illegal_en_passant(chance), count // 50),
        ]:
            boards = dict[int, chess.Board]()
            while len(boards) < size:
                board = next(positions)
                boards[chess.polyglot.zobrist_hash(board)] = board
            write_book(Path(folder, name), list(boards.values()), chance)
            compare(Path(folder, name), list(boards.values()))
    for book in books:
        compare(book, walk(book, count))


def games_of(path: Path) -> list[str]:
    return re.split(r"(?m)^(?=\[Event )", path.read_text(encoding="utf-8"))[1:]


def opening_of(text: str) -> Line | None:
    """The first plies of a game between people from the start position."""
    header, _, moves = text.partition("\n\n")
    if "[FEN " in header or '"BOT"]' in header:
        return None
    game = chess.pgn.read_game(io.StringIO(" ".join(re.sub(r"\{[^}]*\}|\([^)]*\)", "", moves).split()[: 3 * PLIES])))
    line = tuple(move.uci() for move in game.mainline_moves())[:PLIES] if game else ()
    return line if len(line) == PLIES else None


def distances(one: Sequence[Line], other: Sequence[Line]) -> list[float]:
    """The total variation distance between two samples, over their first ply, their first two, and so on."""
    found = []
    for plies in range(1, PLIES + 1):
        left, right = (Counter(line[:plies] for line in sample) for sample in (one, other))
        found.append(sum(abs(left[line] / len(one) - right[line] / len(other)) for line in left | right) / 2)
    return found


def play_openings(elo: int, count: int, own_book: bool) -> list[Line]:
    lines = []
    options = {"Hash": 1, "UCI_LimitStrength": "true", "UCI_Elo": elo, "OwnBook": str(own_book).lower()}
    with uci(SECATEUR, **options) as engine:
        for game in range(count):
            # Under the default seed, 1, the figures would not repeat.
            engine.send(f"setoption name Seed value {100_000 * elo + game}", "ucinewgame")
            line: Line = ()
            for _ in range(PLIES):
                engine.send(f"position startpos moves {' '.join(line)}")
                line += (engine.ask("go movetime 60000", "bestmove")[-1].split()[1],)
            lines.append(line)
    return lines


def openings(path: Path, levels: Sequence[int], own_book: bool) -> None:
    """Every sample is as large as the held-out one, because the distance between samples shrinks as they grow."""
    lines = list(enumerate(map(opening_of, games_of(path))))
    held = [line for index, line in lines if line and index % HELD_OUT == 0]
    counted = [line for index, line in lines if line and index % HELD_OUT != 0]
    print(f"Distance to {len(held)} held-out games after 1 to {PLIES} plies; {len(counted)} other games")
    chance = random.Random(1)
    columns = zip(*(distances(chance.sample(counted, len(held)), held) for _ in range(DRAWS)), strict=True)
    ranges = (f"{sum(c) / DRAWS:.3f} ({c[DRAWS // 40]:.3f} to {c[-1 - DRAWS // 40]:.3f})" for c in map(sorted, columns))
    print("other people:", ", ".join(ranges))
    samples = {"held out": held} | {f"level {elo}": play_openings(elo, len(held), own_book) for elo in levels}
    for name, sample in samples.items():
        first = Counter(line[0] for line in sample).most_common(4)
        shares = ", ".join(f"{move} {100 * count / len(sample):.0f} %" for move, count in first)
        print(f"{name}:", *(f"{d:.3f}" for d in distances(sample, held)), f"| {len(set(sample))} lines | {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("polyglot", help="compare moves and weights in random books, and in those given")
    command.add_argument("books", type=Path, nargs="*")
    command.add_argument("--positions", type=int, default=10_000)
    commands.add_parser("split", help="print the games that are not held out").add_argument("games", type=Path)
    command = commands.add_parser("openings", help="compare the levels' first plies with the held-out games")
    command.add_argument("games", type=Path)
    command.add_argument("--levels", type=int, nargs="+", default=[1200, 1800])
    command.add_argument("--no-book", action="store_true")
    arguments = parser.parse_args()
    if arguments.command == "polyglot":
        polyglot(arguments.books, arguments.positions)
    elif arguments.command == "split":
        print("".join(game for index, game in enumerate(games_of(arguments.games)) if index % HELD_OUT), end="")
    else:
        openings(arguments.games, arguments.levels, not arguments.no_book)


if __name__ == "__main__":
    main()
