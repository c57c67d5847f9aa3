//! The plain format: a position and its moves on one line, and all else in `#` lines below it.

use super::{GameRecord, append, one_line};

/// A game that has other rules than the usual ones ends its line with this, and their name.
pub const RULES_MARK: &str = ";rules";

pub fn write(record: &GameRecord) -> String {
    let mut game = vec![record.start.as_deref().unwrap_or("startpos")];
    game.extend((!record.moves.is_empty()).then_some("moves"));
    game.extend(record.moves.iter().map(|mv| mv.text.as_str()));
    game.extend([RULES_MARK, record.style.value].into_iter().filter(|_| record.style.is_rule_set()));

    let [first, second] = &record.players;
    let reason = record.result.as_ref().map_or(String::new(), |result| format!(", {}", result.reason));
    let heading = || format!("{first} - {second}: {}{reason}", record.result_text());
    let mut notes = Vec::from_iter(record.read_as.is_none().then(heading));
    let book = record.moves.iter().filter(|mv| mv.is_book).count();
    notes.extend((book > 0).then(|| format!("book plies: {book}")));
    notes.extend(record.comment.iter().flat_map(|comment| comment.lines()).map(Into::into));
    for (mv, ply) in record.moves.iter().zip(1..) {
        notes.extend(mv.comment.iter().map(|comment| format!("ply {ply}, {}: {comment}", mv.text)));
        for line in &mv.variations {
            let moves: Vec<_> = line.iter().map(|mv| mv.text.as_str()).collect();
            notes.push(format!("ply {ply}, instead of {}: {}", mv.text, moves.join(" ")));
        }
    }
    notes.iter().fold(game.join(" ") + "\n", |text, note| text + "# " + &one_line(note) + "\n")
}

/// The players and the result in a heading such as `Human - Secateur: 1-0, Human wins`.
pub fn heading(remark: &str) -> Option<([String; 2], &str)> {
    let (names, rest) = remark.split_once(": ")?;
    let result = rest.split(',').next().filter(|result| ["*", "1-0", "0-1", "1/2-1/2"].contains(result))?;
    names.split_once(" - ").map(|(first, second)| ([first.into(), second.into()], result))
}

impl GameRecord {
    /// Adds the text of a `#` line as a comment: on the move that it names, or else on the game. A heading
    /// also names the players.
    pub fn add_remark(&mut self, remark: &str) {
        if let Some((players, _)) = heading(remark).filter(|_| self.players.iter().all(String::is_empty)) {
            self.players = players;
        }
        let mut of_move = || {
            let (ply, rest) = remark.strip_prefix("ply ")?.split_once(", ")?;
            let mv = self.moves.get_mut(ply.parse::<usize>().ok()?.checked_sub(1)?)?;
            rest.strip_prefix(&mv.text)?.strip_prefix(": ").map(|text| append(&mut mv.comment, " ", text))
        };
        of_move().unwrap_or_else(|| append(&mut self.comment, "\n", remark));
    }
}
