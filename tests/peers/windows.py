"""The Windows build, under Wine: windows.py PROGRAM [CHECK...]. `.ci/windows` prepares Wine and calls it."""

import json
import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable
from pathlib import Path

from common import SECATEUR

PATIENCE = 600
# Each check runs in this folder of a second drive.
FOLDER = "Échecs et dames"
PROGRAM = rf"D:\{FOLDER}\secateur.exe"
# A made-up table in which the queen always wins.
QUEEN_TABLE = b"\x71\xe8\x23\x5d\x31\x00\x66\x55\xee\x00\x80\x04\x80\x00".ljust(80, b"\0")


def wine(arguments: str) -> list[str]:
    """Quotes group the words, and backslashes are kept."""
    return ["wine", PROGRAM, *shlex.split(arguments.replace("\\", "\\\\"))]


def run(arguments: str, typed: bytes = b"") -> str:
    done = subprocess.run(wine(arguments), input=typed, capture_output=True, timeout=PATIENCE, check=False)
    assert done.returncode == 0, done
    return done.stdout.decode()


def games_of(arguments: str) -> int:
    """Plays a match, in which no engine may fail."""
    rows = [json.loads(line) for line in run(f"match --json --concurrency 1 {arguments}").splitlines()]
    assert not any(row.get("fault") for row in rows), rows
    return len(rows) - 1


def wait_until(is_done: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not is_done():
        assert time.monotonic() < deadline, "nothing happened"
        time.sleep(0.1)


class Console:
    """A program in Wine's console, which draws itself on a terminal of ours."""

    def __init__(self, command: list[str]) -> None:
        self.terminal, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (50, 200))
        environment = {name: value for name, value in os.environ.items() if name not in ("TERM", "NO_COLOR")}
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
        )
        os.close(theirs)
        self.shown = b""

    def expect(self, text: str) -> None:
        def is_shown() -> bool:
            while select.select([self.terminal], [], [], 0)[0] and text not in self.text():
                self.shown += os.read(self.terminal, 1 << 16)
            return text in self.text()

        wait_until(is_shown)

    def text(self) -> str:
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", re.sub(r"\x1b\[\d*C", " ", self.shown.decode(errors="replace")))

    def type(self, text: str) -> None:
        # Wine takes over the terminal only when the program first reads from it.
        wait_until(lambda: not termios.tcgetattr(self.terminal)[3] & termios.ICANON)
        os.write(self.terminal, text.encode())


def bench() -> None:
    for game in ("chess", "othello", "draughts", "connect4", "go"):
        native = subprocess.check_output([SECATEUR, "bench", "--game", game], text=True)
        counts = [output.splitlines()[-1].split()[0] for output in (native, run(f"bench --game {game}"))]
        assert counts[0] == counts[1], (game, counts)
        print(f"{game}: {counts[0]} nodes")


def protocols() -> None:
    """Each protocol takes CRLF, and then plays a game against itself."""
    for lines, answer in (
        ("uci|position startpos moves f2f3 e7e5 g2g4|go depth 3", "bestmove d8h4"),
        ("boardsize 5|play b c3|1 genmove w", "=1 "),
        ("nboard 2|set depth 2|go", "=== "),
        ("hub|init|level depth=2|go think", "done move="),
    ):
        assert answer in run("", lines.replace("|", "\r\n").encode() + b"\r\n"), lines
    for game, protocol in (("connect4", "ugi"), ("othello", "gtp"), ("othello", "nboard"), ("draughts", "hub")):
        assert games_of(f"--game {game} --games 2 --depth 2 --engine protocol={protocol} --engine name=other") == 2


def tablebases() -> None:
    """The first folder is on the second drive, and older GUIs write its name in the system's code page."""
    Path("KQvK.rtbw").write_bytes(QUEEN_TABLE)
    script = "setoption name SyzygyPath value {}\r\nposition fen 8/8/8/4k3/8/8/8/KQ6 w\r\ngo depth 3\r\n"
    for encoding in ("utf-8", "cp1252"):
        output = run("", script.format(rf'D:\{FOLDER};"D:/{FOLDER}/"').encode(encoding))
        assert "tbhits" in output and "score cp 19" in output, output
    assert "'windows': it holds no .rtbw file" in run("", script.format(rf"D:\{FOLDER};C:\windows").encode())


def tournament() -> None:
    """An engine is found in its folder without `.exe`, and a tournament goes on from a torn record."""
    Path("moteur à part").mkdir()
    shutil.copy("secateur.exe", "moteur à part/scan.exe")
    Path("débuts.epd").write_bytes(b"6k1/5ppp/8/8/8/8/5PPP/R3K3 w - -\r\n4k3/pp6/8/8/8/8/PPP5/4K3 w - -\r\n")
    engines = (
        rf"""--engine cmd=scan 'dir=D:\{FOLDER}\moteur à part' --engine name=Zoë 'cmd="{PROGRAM}"' --engine name=c"""
    )
    arguments = f"{engines} --nodes 300 --openings débuts.epd --games 2 -o 'tournoi d’été.pgn' --resume"
    assert games_of(arguments) == 6
    record = Path("tournoi d’été.pgn")
    record.write_bytes(record.read_bytes().replace(b"\n", b"\r\n")[:-30])
    assert games_of(arguments) == 1
    assert record.read_text().count("[Result ") == 6 and record.read_text().count('"Zoë"]') == 4


def review() -> None:
    game = '[White "Zoë"]\r\n\r\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\r\n'
    for encoding in ("utf-8-sig", "cp1252", "utf-16"):
        Path("partie perdue à Noël.pgn").write_bytes(game.encode(encoding))
        output = run(rf"analyse --depth 5 'D:\{FOLDER}\partie perdue à Noël.pgn'")
        assert "Zoë" in output and re.search(r"Nf6(\s+\$4|\?\?)", output), output


def tools() -> None:
    Path("mat.epd").write_bytes(b"6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\r\n")
    assert "a1a8" in run("solve --depth 3 --json mat.epd")
    assert "digraph" in run("trace --game nim --fen 5")
    run("selfplay --game othello --games 20 --nodes 100 -o données.games")
    # The second run replaces the file that it started from.
    for start in ("", "--from réseau.net"):
        run(f"train --game othello données.games --neurons 64 --epochs 1 {start} -o réseau.net")
    run("train --game othello données.games --neurons 64 --epochs 1 -o NUL")
    run("learn --game othello entraînement --hours 0")
    script = "setoption name EvalFile value réseau.net\ngo depth 2\n"
    assert re.fullmatch(r"(info depth .*\n)+bestmove .*\n", run("--game othello", script.encode()))


def children() -> None:
    """What an engine has started ends with the match, whether the referee finishes or is killed."""
    name = f"forgotten-{os.getpid()}"
    Path("engine.bat").write_text(f"@start /b bystander idle {name} >NUL\r\n@secateur.exe\r\n")

    def is_alive() -> bool:
        return name in subprocess.check_output(["ps", "-e", "-ww", "-o", "args"], text=True, errors="replace")

    arguments = "--engine cmd=engine.bat dir=. --engine name=ours --depth 1"
    assert games_of(f"{arguments} --games 2") == 2
    wait_until(lambda: not is_alive())
    with subprocess.Popen(wine(f"match {arguments} --games 1000000"), stdout=subprocess.DEVNULL) as referee:
        try:
            wait_until(is_alive)
        finally:
            referee.kill()
    wait_until(lambda: not is_alive())


def console() -> None:
    """The board is in colour only in a console. Ctrl-C and closing the console both keep the game."""
    assert "\x1b" not in run("play --depth 1", b"e4\r\nquit\r\n")
    for ending in ("close", "Ctrl-C"):
        # The engine never answers, so Ctrl-C arrives as an event and not as a key.
        play = f"play --movetime 3600000 -o {ending}.pgn"
        window = Console(["wine", "bystander", "console", f"secateur {play}"] if ending == "close" else wine(play))
        try:
            window.expect("Your move")
            window.type("e4\r")
            window.expect("thinking")
            Path("close").touch() if ending == "close" else window.type("\x03")
            window.expect("The game is saved")
            window.process.wait(PATIENCE)
        finally:
            window.process.kill()
        assert "1. e4" in Path(f"{ending}.pgn").read_text()
        assert "♞" in window.text() and b"48;5;" in window.shown, window.shown


def main(program: str, *names: str) -> None:
    checks = [protocols, tablebases, tournament, review, tools, children, console, bench]
    link, program = Path(os.environ["WINEPREFIX"], "dosdevices/d:"), os.path.abspath(program)
    for name in names or [check.__name__ for check in checks]:
        with tempfile.TemporaryDirectory() as drive:
            link.unlink(missing_ok=True)
            link.symlink_to(drive)
            Path(drive, FOLDER).mkdir()
            os.chdir(Path(drive, FOLDER))
            shutil.copy(program, "secateur.exe")
            {check.__name__: check for check in checks}[name]()
        print(f"{name}: passed", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
