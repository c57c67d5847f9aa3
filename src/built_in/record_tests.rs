//! Records, in each game's syntax: written, read, and written and read again.

use std::path::Path;

use super::game;
use crate::engine::{GameId, Opening, Position};
use crate::model::{Random, Style};
use crate::records::input::Input;
use crate::records::{GameRecord, RecordedMove, Syntax};

const AWKWARD: [&str; 16] =
    ["a", "é碁", "}", "{", "]", "[Event \"x\"]", "\\", "\"", ";)", "(;", "\n", "\n% b", "1-0", "$1", ";B[aa]", " "];

fn prose(random: &mut Random) -> String {
    (0..random.below(5)).map(|_| AWKWARD[random.below(AWKWARD.len())]).chain(["z"]).collect()
}

fn board(game: GameId, moves: &[String]) -> Position {
    Position::after(game, &Opening { moves: moves.join(" "), ..Opening::default() }, 0).unwrap()
}

/// Random moves that follow `before`, with notes and variations.
fn line(game: GameId, before: &[String], length: usize, random: &mut Random) -> Vec<RecordedMove> {
    let mut board = board(game, before);
    let first = board.plies().len();
    for _ in 0..length {
        let moves = if board.result().is_none() { board.legal_moves() } else { break };
        board.play(&moves[random.below(moves.len())]).unwrap();
        board.play_implied().unwrap();
    }
    let texts: Vec<_> = board.plies().iter().map(|ply| ply.text.clone()).collect();
    let annotated = |ply: usize| {
        let mut mv = RecordedMove::new(&texts[ply]);
        mv.comment = (random.below(4) == 0).then(|| prose(random));
        mv.marks = (0..random.below(9) / 7).map(|_| 1 + random.below(6) as u8).collect();
        let count = if board.plies()[ply].is_implied || length < 3 { 0 } else { random.below(14).saturating_sub(11) };
        mv.variations = (0..count).map(|_| line(game, &texts[..ply], length / 4 + 1, random)).collect();
        mv
    };
    (first..texts.len()).map(annotated).collect()
}

fn read(game: GameId, text: &str) -> Vec<GameRecord> {
    let source = game.source(Path::new(""), Style::PLAIN, &[]);
    let entries = (source.read)(Input::of(text), &source).unwrap();
    entries
        .map(|(line, case)| *case.unwrap_or_else(|cause| panic!("{line}: {cause} in {text}")).record.unwrap())
        .collect()
}

/// Each move's marks, whether it has a comment, and the same of its variations.
fn outline(moves: &[RecordedMove]) -> String {
    let one = |mv: &RecordedMove| {
        let lines: Vec<_> = mv.variations.iter().map(|line| outline(line)).collect();
        format!("{:?}{}{lines:?}", mv.marks, u8::from(mv.comment.is_some()))
    };
    moves.iter().map(one).collect::<String>().replace(['"', '\\'], "")
}

#[test]
fn what_is_written_reads_back_the_same() {
    let mut random = Random::new(1);
    for (name, syntax) in
        [("chess", Syntax::Pgn), ("draughts", Syntax::Pdn), ("go", Syntax::Sgf), ("othello", Syntax::Ggf)]
    {
        let (game, writer) = (game(name), board(game(name), &[]));
        let mut record = |length| GameRecord {
            players: [prose(&mut random), prose(&mut random)],
            comment: Some(prose(&mut random)),
            moves: line(game, &[], length, &mut random),
            ..GameRecord::default()
        };
        let made: Vec<_> = (0..40).map(|index| record(2 * index)).collect();
        let write =
            |records: &[GameRecord]| records.iter().map(|record| writer.write(record).unwrap()).collect::<String>();
        let once = read(game, &write(&made));
        assert_eq!(once.len(), made.len());
        for (made, once) in made.iter().zip(&once) {
            let texts = |record: &GameRecord| record.moves.iter().map(|mv| mv.text.clone()).collect::<Vec<_>>();
            assert_eq!(texts(once), texts(made));
            assert!(
                once.players.iter().chain(&once.comment).filter(|text| text.ends_with('z')).count() == 3,
                "{once:?}"
            );
            // GGF has no marks and no variations.
            assert!(
                syntax == Syntax::Ggf || outline(&once.moves) == outline(&made.moves),
                "{}",
                writer.write(made).unwrap()
            );
        }
        for (once, twice) in once.iter().zip(read(game, &write(&once))) {
            assert_eq!(writer.write(once), writer.write(&twice));
        }
    }
}
