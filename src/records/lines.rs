//! The plain format: a position and its moves on one line, and all else in `#` lines below it.

use super::{GameRecord, one_line};

pub fn write(record: &GameRecord) -> String {
    let mut game = vec![record.start.as_deref().unwrap_or("startpos")];
    game.extend((!record.moves.is_empty()).then_some("moves"));
    game.extend(record.moves.iter().map(|mv| mv.text.as_str()));

    let [first, second] = &record.players;
    let reason = record.result.as_ref().map_or(String::new(), |result| format!(", {}", result.reason));
    let mut notes = vec![format!("{first} - {second}: {}{reason}", record.result_text())];
    let book = record.moves.iter().filter(|mv| mv.is_book).count();
    notes.extend((book > 0).then(|| format!("book plies: {book}")));
    for (mv, ply) in record.moves.iter().zip(1..) {
        notes.extend(mv.comment.iter().map(|comment| format!("ply {ply}, {}: {comment}", mv.text)));
        for line in &mv.variations {
            let moves: Vec<_> = line.iter().map(|mv| mv.text.as_str()).collect();
            notes.push(format!("ply {ply}, instead of {}: {}", mv.text, moves.join(" ")));
        }
    }
    notes.iter().fold(game.join(" ") + "\n", |text, note| text + "# " + &one_line(note) + "\n")
}
