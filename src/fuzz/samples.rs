//! Good input for each target, for mutation to start from.

pub const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.@T.\n....\n";
const OTHELLO: &str = "---------------------------OX------XO--------------------------- X";
const SYZYGY: &[u8] = b"\x71\xe8\x23\x5d\x31\x00\x66\x55\xee\x00\x80\x04\x80\x00";

const POLYGLOT: &[u8] = b"\x46\x3b\x96\x18\x16\x91\xfc\x9c\x03\x1c\x00\x05\x00\x00\x00\x00";

const WTHOR: &[u8] = &[20, 25, 1, 1, 1, 0, 0, 0, 0, 0, 0xe9, 7, 8, 0, 22, 0, 0, 0, 1, 0, 2, 0, 32, 32, 56, 64, 33];

pub const TARGETS: [&str; 41] = [
    "dialect-uci",
    "dialect-gtp",
    "dialect-nboard",
    "dialect-hub",
    "dialect-gomocup",
    "notation-chess",
    "notation-othello",
    "notation-connect4",
    "notation-draughts",
    "notation-checkers",
    "notation-russian",
    "notation-gomoku",
    "notation-go",
    "notation-tictactoe",
    "notation-nim",
    "notation-cresus",
    "notation-tree",
    "notation-maze",
    "notation-lightup",
    "notation-anagram",
    "file-chess",
    "file-othello",
    "file-connect4",
    "file-draughts",
    "file-checkers",
    "file-russian",
    "file-gomoku",
    "file-go",
    "file-tictactoe",
    "file-maze",
    "file-lightup",
    "file-anagram",
    "file-words",
    "format-network",
    "format-policy",
    "format-book",
    "format-moves",
    "format-games",
    "format-searched",
    "format-syzygy",
    "format-match",
];

pub fn samples(target: &str) -> Vec<Vec<u8>> {
    match target {
        "format-network" => vec![
            include_bytes!("../../tests/data/version-1.net").into(),
            include_bytes!("../../tests/data/version-1.pattern-network").into(),
            include_bytes!("../../tests/data/version-1.patterns").into(),
        ],
        "format-policy" => vec![
            include_bytes!("../../tests/data/version-1.policy").into(),
            include_bytes!("../../tests/data/version-2.policy").into(),
        ],
        "format-searched" => vec![include_bytes!("../../tests/data/version-1.go.games").into()],
        "format-book" => vec![
            include_bytes!("../../tests/data/version-1.openings").into(),
            POLYGLOT.into(),
            b"1. e4 (1. d4 d5 (1... Nf6? 2. c4)) e5 2. Nf3 *\n1. e4 -- 2. d4 *".into(),
            b"(;SZ[9]KM[6.5](;B[cc];W[gg])(;B[ee]BM[1];W[]))".into(),
        ],
        "format-moves" => vec![include_bytes!("../../tests/data/version-1.moves.policy").into()],
        "format-games" => vec![include_bytes!("../../tests/data/version-1.games").into()],
        "file-othello" => texts(target)
            .iter()
            .map(|text| text.replace("OTHELLO", OTHELLO).into_bytes())
            .chain([[WTHOR, &[0; 57]].concat()])
            .collect(),
        "format-match" => vec![
            include_bytes!("../../tests/data/version-1.match.pgn").into(),
            b"40/1:00.5+0.1".into(),
            b"0,5,0.05,0.1".into(),
        ],
        "format-syzygy" => vec![[SYZYGY, &[0; 66]].concat()],
        _ => texts(target).iter().map(|text| text.replace("OTHELLO", OTHELLO).into_bytes()).collect(),
    }
}

fn texts(target: &str) -> &'static [&'static str] {
    match target {
        "dialect-uci" => &[
            "uci\nsetoption name MultiPV value 3\nposition startpos moves e2e4\ngo wtime 9 winc 1 movestogo 2\nd\neval",
            "ugi\nsetoption name Game value nim\nposition fen 5 o moves 2\ngo solve searchmoves 1\nquery result",
            "setoption name Aids value sort,tree=2\nsetoption name Algorithm value pvs\ngo ponder mate 2\ngo perft 1",
            "setoption name UCI_Variant value cfour\nposition fen 7/7/7/3P3[Pp] b - - 0 1 moves P@d2\nquery fen",
            "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 900\ngo depth 1 nodes 5",
        ],
        "dialect-gtp" => &[
            "1 boardsize 5\nkomi 0.5\nplay b c3\ngenmove w\nundo\nshowboard\nfinal_score\nfinal_status_list dead",
            "boardsize 7\nfixed_handicap 2\nclear_board\nset_free_handicap a1 b2\nplace_free_handicap 3 # note",
            "time_settings 9 5 2\ntime_left b 3 1\nkgs-time_settings byoyomi 1 2 3\nlz-analyze b interval 9",
            "kata-set-rules {\"scoring\":\"AREA\",\"tax\":\"NONE\"}\nkata-analyze rootInfo true pvVisits true\n\n",
            "kgs-rules aga\nkata-analyze w 5 ownership true allow w a1:c3,pass 2 minmoves 3\nloadsgf a b 3\nprintsgf",
            "boardsize 3\nreg_genmove b\nlz-genmove_analyze w 1 avoid b b2,c1 9\nkgs-genmove_cleanup b",
            "set_game Othello\nplay black f5\ngenmove white\nsecateur-nodes 9\nknown_command name\nlist_commands",
        ],
        "dialect-nboard" => &["nboard 2\nset depth 2\nset game (;GM[Othello]TI[5:00]BO[8 OTHELLO]B[F5/1.5/2]W[d6];)\n\
             move C3/0/1\nhint 2\nping 1\ngo\nanalyze\nlearn"],
        "dialect-hub" => &["hub\nset-param name=seed value=2\ninit\nnew-game\n\
             pos pos=Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww moves=\"32-28 19-23\"\n\
             level moves=9 time=1.5 inc=0.1\ngo ponder\nponder-hit\nlevel depth=2 move-time=1\ngo think\nping"],
        "dialect-gomocup" => &[
            "ABOUT\nSTART 15\nINFO timeout_turn 100\nINFO rule 1\nINFO max_memory 0\nBEGIN\nTURN 3,4\nTAKEBACK 3,4\nRESTART",
            "RECTSTART 5,7\nINFO time_left 9\nBOARD\n0,0,1\n4, 6,2\nDONE\nPLAY 1,1\nEND",
        ],
        "notation-checkers" => {
            &["B:W18,K27,21-23:B14,K9:H4 moves 14x23x18", "Bbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww moves 11-15"]
        }
        "notation-russian" => &["W:Wb6,Ka1,30:Bc7,f6,Kh2 moves b6:d8:h4 hg1", "W:W21-32:B1-12 moves cd4 f6e5 d:f6"],
        "notation-gomoku" => &["7/1xxxx2/2oo3/3o3/7/7 o 5 moves a5 f5", "20/20/20/20/19x moves t5"],
        "file-gomoku" => &[
            "startpos moves h8 i9\n# a - b: *\n6/1xx3/6/2o3/6 o moves a1 ;rules standard\n5/5/5/5/5 ;D1 25",
            "1. h8, i9 2. j10k11 1-0 # a",
        ],
        "file-checkers" => {
            &["[GameType \"21,B,8,8,N1,0\"]\n[Black \"a\"]\n1. 11-15 22-18 2. 15x22 (2. 9-14) 25x18 1/2-1/2"]
        }
        "file-russian" => &[
            "[Variant \"Russian\"]\n[FEN \"?:Wc3,Ke1:Bf6,h8\"]\n1. cd4 f6-e5 2. d4:f6 {a} h8g7 /FEN \"B::\"/ 1-0",
            "1. с3 – d4 (1. a3 - b4x.) f6-e5 2. d × f6 x 2 : 0",
        ],
        "notation-chess" => &[
            "r3k2r/1P4p1/8/3pP3/8/2n2B2/6Q1/R3K2R w KQkq d6 3 9 moves e5d6 e8g8 b7a8q",
            "1rk3r1/8/8/8/8/8/8/1RK3R1 b GBgb - moves c8b8",
        ],
        "notation-othello" => &["OTHELLO moves f5d6 c3"],
        "notation-connect4" => &["7/7/7/7/3o3/2xx3 o moves 445 3", "9/9/9", "7/7/3P3[Pp] b - - 0 1 moves P@d2"],
        "notation-draughts" => &["W:W31-35,K46:B1-5,27,K17:H4:F9 moves 31x22x11", "B:W28,K1:B23,K50 moves 23x32x28"],
        "notation-go" => &["1xo2/xo1o1/1xo2/5/5 x 6.5 moves c4 pass a1", "2/2"],
        "notation-tictactoe" => {
            &["x2/1o1/3 x 3 moves a1", "15/15/6xo7/15/15 x 5", "6/PPP1PP/pp4[Pp] w - - 0 4 moves P@d2"]
        }
        "notation-nim" => &["21 o moves 3 1"],
        "notation-cresus" => &["5,3,*/1,.,9/2,7,4 x 0 12 moves a3"],
        "notation-tree" => &["[[5,-3,[2]],[0,-1],7] x moves 1 3"],
        "notation-maze" => &["S.#/..G/#.G moves s e"],
        "notation-lightup" => &["7x7:1e0dBc1h1h2cBd2eB moves 1,0", "https://puzz.link/p?akari/3/3/g1.k"],
        "notation-anagram" => &["c../.#./... tca,eew owc,?"],
        "file-chess" => &[
            "4k3/P7/8/8/8/8/8/R3K2R w KQ - bm a8=Q+ O-O; am Rh2; id \"one\";\n7k/8/6K1/8/8/8/8/R7 w - - bm #1;\n\
             startpos moves e2e4 ;D1 20 ;D2 400",
            "[Event \"?\"]\n[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. e4 {[%eval 1] good (Secateur: mistake)} Kd7 (1... Ke7 $2) 2. e5! *",
            "Title\n% a\n[Result \"0-0\"]\n1. d4 ♞f6 {1. e4 :-{\n\nb} 2. d5 c5 3. dxc6ep 0-0\n\n[FEN \"\"]\n1. e4 1/2-0 (1. d4) end",
            "PuzzleId,FEN,Moves\nab1,6k1/p4ppp/8/8/8/8/8/1R4K1 b - - 0 30,a7a6 b1b8,600",
        ],
        "file-othello" => &[
            "% FFO\nOTHELLO; F5:+18; D3:-2;",
            "f5d6c3",
            "(;GM[Othello];)(;FF[4]B[f5/1.5];)",
            "(;GM[2])(;FF[4]C[GM[x\\]];B[f5])",
            "(;GM[2]SZ[8]AB[e4][d5]AW[d4][e5]PL[B];B[f5]C[a](;W[d6];AE[a1:b2];B[c3])(;W[f6]))(;GM[2];B[fe];W[df])",
            "[Black \"A\"]\n1. F5 D6\n2. C3\n33-31",
            "(;GM[Othello]PB[a]TY[8]BO[8 OTHELLO]CO[b]B[F5/1.5/0:02]W[d6]CO[c];)",
        ],
        "file-go" => &[
            "(;FF[4]CA[UTF-8]GM[1]SZ[5]KM[0.5]HA[2]AB[aa:ba]AW[cc]PL[W]C[a\\]\nb];W[dd]BM[1](;B[];W[tt];AE[cc];W[ab])(;B[ee]C[c]))",
            "mail\n(\nTE[a]KO[6.5]RU[Chinese]HD[2]AP[a\\:b:1]\n;W[ee])\n(;CA[GBK]PB[é];B[aa]) end",
            "\\HS\n\\[GAMEBLACKNAME=a (3K)\\]\n\\[GAMEDATE=2020- 6-14- 1\\]\n\\[GAMEINFOMAIN=GRLT:0,ZIPSU:15,GONGJE:65\\]\n\\HE\n\
             \\GS\nINI 0 1 3 &4\nSTO 0 2 2 15 15\nSKI 0 3\nSTO 0 4 2 2 5\n\\GE",
            "(;SZ[4]AB[ba][ab][bc]AW[ca][db][cc][bb];B[cb];W[dd];B[ad];W[bb])",
        ],
        "file-tictactoe" => &["fen\n# a\nx2/1o1/3 x moves a1\n# ply 1, a1: b\nstartpos ;D1 9"],
        "file-connect4" => &["4453 -2\n# note\n112233,18"],
        "file-draughts" => &[
            "[FEN \"W:W31-50:B1-20\"]\n1. 32-28 {a} 19-23 (1... 18-23) 2. 28x19 1-1",
            "[FEN \"?:W31:B1\"]\n1... 1-6 /FEN \"B::\"/ {a} 2... 6-11 /FEN \"?:W40:B2\"/ 3. 40-34 *",
            "name\tfen\tcounts\nstart\tW:W31-50:B1-20\t9,81",
        ],
        "file-maze" => &[
            "#####\n#S..#\n#.#G#\n#####\n\n+-+-+\n|S E|\n+-+-+",
            MAP,
            "sx\tsy\tgx\tgy\tlength\n0\t0\t3\t2\t5",
            "version 1\n0\tinput.map\t4\t3\t0\t0\t3\t2\t3.4",
        ],
        "file-lightup" => &[
            "id\tkind\tsolution\n3x3:d4d\teasy\t.*.*4*.*.\nhttps://puzz.link/p?akari/3/3/g1.k",
            "# . .\n. 2 *\n\n. . .",
        ],
        "file-anagram" => &["...\n.#.\n...\nAcross: tca, eew\nDown: owc, eit"],
        "file-words" => &["\u{feff}cat\r\nÉté\ncœur\narc-en-ciel\n"],
        _ => &[],
    }
}
