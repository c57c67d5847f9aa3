"""`secateur match` against other programs, with every record replayed by an outside referee.

matches.py [--games N] [--cmd PEER=COMMAND] [--dir PEER=FOLDER] PEER...
"""

import argparse
import io
import json
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass

from common import SECATEUR, locate
from go import COLOURS, gnu_go

# A referee returns the first player's points in each game, by the record, once it has checked them.
Referee = Callable[[str], list[float]]


def points(lead: float) -> float:
    return 0.5 if lead == 0 else float(lead > 0)


def replay_pgn(text: str) -> list[float]:
    import chess.pgn

    stream, results = io.StringIO(text), []
    while game := chess.pgn.read_game(stream):
        assert not game.errors, game.errors
        for node in game.mainline():
            assert re.search(rf"\s{re.escape(node.san())}\s", text), node.san()
        if game.headers["Termination"] == "normal":
            assert game.end().board().result(claim_draw=True) == game.headers["Result"], game
        results.append({"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[game.headers["Result"]])
    return results


def replay_pdn(text: str) -> list[float]:
    import draughts
    from draughts.PDN import PDNReader

    results = []
    for game in PDNReader(pdn_text=text).games:
        board = draughts.Board()
        for move in game.moves:
            board.push(draughts.Move(board, pdn_move=move))
        result = {"2-0": 1, "1-1": 0.5, "0-2": 0}[game.tags["Result"]]
        if game.tags["Termination"] == "normal" and result != 0.5:
            assert not board.legal_moves() and result == len(game.moves) % 2, game.moves
        results.append(result)
    return results


def replay_ggf(text: str) -> list[float]:
    import pyspiel

    results = []
    for game in text.splitlines():
        state = pyspiel.load_game("othello").new_initial_state()
        for colour, move in re.findall(r"\b([BW])\[(\w\w)", game):
            assert colour == "BW"[state.current_player()], game
            state.apply_action(state.string_to_action("pass" if move == "PA" else move.lower()))
        results.append(points(float(re.findall(r"RE\[(.*?)\]", game)[0])))
        assert state.is_terminal() and results[-1] == points(state.returns()[0]), game
    return results


def replay_sgf(text: str) -> list[float]:
    results = []
    for game in re.split(r"(?m)^(?=\(;)", text)[1:]:
        size, result = (re.findall(rf"{name}\[(.*?)\]", game)[0] for name in ("SZ", "RE"))
        with gnu_go(1) as referee, tempfile.NamedTemporaryFile("w", suffix=".sgf") as file:
            referee.begin(int(size))
            for colour, point in re.findall(r";([BW])\[(\w*)\]", game):
                x, y = (ord(letter) - ord("a") for letter in point or "aa")
                vertex = f"{'ABCDEFGHJKLMNOPQRST'[x]}{int(size) - y}" if point else "pass"
                referee.call(f"play {COLOURS['BW'.index(colour)]} {vertex}")
            played = [sorted(referee.call(f"list_stones {colour}").split()) for colour in COLOURS]
            print(game, file=file, flush=True)
            referee.call(f"loadsgf {file.name}")
            assert played == [sorted(referee.call(f"list_stones {colour}").split()) for colour in COLOURS], game
            if result[-1].isdigit():
                counted = referee.call("final_score")
                print(f"  we count {result}, GNU Go {counted}")
                assert counted[0] == result[0], game
        results.append({"B": 1, "0": 0.5, "W": 0}[result[0]])
    return results


@dataclass
class Peer:
    referee: Referee
    # The match's flags, up to and including the peer's own keys.
    flags: str
    # None for this program.
    command: str | None = None


GNU_GO = "gnugo --mode gtp --chinese-rules --positional-superko --seed 1"
PEERS = {
    "stockfish": Peer(replay_pgn, "--engine --tc 1+0.02 --engine", "stockfish"),
    "ugi": Peer(replay_pgn, "--no-adjudication --engine --nodes 300 --engine protocol=ugi"),
    "gnugo": Peer(replay_sgf, "--game go --size 7 --engine nodes=100 --engine protocol=gtp depth=1", GNU_GO),
    "rhino": Peer(replay_ggf, "--game othello --engine nodes=1000 --engine protocol=gtp tc=600", "gtp-rhino"),
    "ntest": Peer(replay_ggf, "--game othello --engine nodes=1000 --engine protocol=nboard tc=600 depth=2", "ntest x"),
    "own-nboard": Peer(replay_ggf, "--game othello --engine --depth 2 --engine protocol=nboard"),
    "hub": Peer(replay_pdn, "--game draughts --engine nodes=1000 --engine protocol=hub depth=4", "scan hub"),
    "own-hub": Peer(replay_pdn, "--game draughts --engine --nodes 300 --engine protocol=hub"),
}


def check(name: str, games: int, command: str | None, folder: str | None) -> None:
    peer, keys = PEERS[name], [f"name={name}", *([f"dir={folder}"] if folder else [])]
    if command is None and peer.command:
        program, *words = peer.command.split()
        command = shlex.join([program if folder else locate(program), *words])
    keys += [f"cmd={command}"] if command else []
    with tempfile.NamedTemporaryFile("r") as records:
        flags = [*peer.flags.split(), *keys, "--games", str(games), "--concurrency", "1", "--json", "-o", records.name]
        *rows, totals = map(json.loads, subprocess.check_output([SECATEUR, "match", *flags], text=True).splitlines())
        results = peer.referee(records.read())
    assert totals["faults"] == 0 and totals["games"] == len(rows) == len(results) == games, totals
    ours = [1 - result if number % 2 else result for number, result in enumerate(results)]
    tally = [totals[key] for key in ("wins", "draws", "losses")]
    assert [ours.count(result) for result in (1, 0.5, 0)] == tally, (ours, totals)
    print(f"{name}: {games} games without a fault, replayed; +{tally[0]} ={tally[1]} -{tally[2]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="+", choices=PEERS)
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--cmd", action="append", default=[], metavar="PEER=COMMAND")
    parser.add_argument("--dir", action="append", default=[], metavar="PEER=FOLDER")
    arguments = parser.parse_args()
    commands, folders = (dict(pair.split("=", 1) for pair in pairs) for pairs in (arguments.cmd, arguments.dir))
    for name in arguments.peers:
        check(name, arguments.games, commands.get(name), folders.get(name))


if __name__ == "__main__":
    main()
