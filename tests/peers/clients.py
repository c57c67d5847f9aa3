"""Secateur driven by real clients: python-chess, pydraughts and GNU Go. `.ci/run` calls it."""

import chess
import chess.engine
import draughts
from draughts.engine import Limit

import go
from common import SECATEUR
from draughts_peers import hub_engine

# What lichess-bot's stock configuration sets.
BOT_OPTIONS: chess.engine.ConfigMapping = {
    "Move Overhead": 100,
    "Threads": 4,
    "Hash": 512,
    "SyzygyPath": "./syzygy/",
    "UCI_ShowWDL": True,
}


def play_chess(board: chess.Board, options: chess.engine.ConfigMapping) -> None:
    """A pondering engine against another. python-chess raises on any illegal move or option."""
    clock = chess.engine.Limit(white_clock=0.5, black_clock=0.5, white_inc=0.01, black_inc=0.01)
    with (
        chess.engine.SimpleEngine.popen_uci(SECATEUR) as white,
        chess.engine.SimpleEngine.popen_uci(SECATEUR) as black,
    ):
        white.configure(options)
        while not board.is_game_over(claim_draw=True):
            move = (white if board.turn else black).play(board, clock, ponder=board.turn).move
            assert move
            board.push(move)
        white.quit()
    print(f"python-chess: Chess960 {board.chess960}: {board.result(claim_draw=True)}")


def analyse_chess() -> None:
    board = chess.Board("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1")
    with chess.engine.SimpleEngine.popen_uci(SECATEUR) as engine:
        lines = engine.analyse(board, chess.engine.Limit(depth=12), multipv=3)
        assert lines[0]["score"].white() == chess.engine.Mate(3)
        assert len({line["pv"][0] for line in lines}) == 3
        with engine.analysis(chess.Board(), multipv=2) as analysis:
            assert any(info.get("depth") == 8 and info.get("multipv") == 2 for info in analysis)
        analysis.wait()
    print("python-chess: MultiPV analysis")


def play_draughts() -> None:
    board = draughts.Board()
    with hub_engine(SECATEUR) as engine:
        while not board.is_over():
            move = engine.play(board, Limit(depth=6 if board.turn == draughts.WHITE else 1), ponder=False).move
            assert move.hub_move in [legal.hub_move for legal in board.legal_moves()]
            board.push(move)
    print(f"pydraughts: {len(board.move_stack)} plies")


def play_go() -> None:
    with go.secateur(1) as ours, go.gnu_go(1) as theirs:
        ours.call("secateur-nodes 500")
        print(f"GNU Go: {go.play(ours, theirs, 7, 0).result}")


if __name__ == "__main__":
    play_chess(chess.Board(), BOT_OPTIONS)
    play_chess(chess.Board.from_chess960_pos(3), {})
    analyse_chess()
    play_draughts()
    play_go()
