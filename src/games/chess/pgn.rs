//! PGN games. Each stands for the position at the end of its main line.

use super::notation::CHESS960;
use super::{Chess, epd};
use crate::model::notation::quote;
use crate::model::{NotationError, Presented, Style};
use crate::records::input::Input;
use crate::records::pgn::{Dialect, Games, NULL_MOVES};
use crate::records::replay::{self, Replay};
use crate::records::suite::{Case, Entry};
use crate::records::{GameRecord, Syntax};

/// Each with the word that PGN allows for it. An arbiter may give less than a whole point, for which PGN has none.
const RESULTS: [(&str, &str); 10] = [
    ("1-0", "1-0"),
    ("0-1", "0-1"),
    ("1/2-1/2", "1/2-1/2"),
    ("*", "*"),
    ("1/2", "1/2-1/2"),
    ("1:0", "1-0"),
    ("0:1", "0-1"),
    ("1/2:1/2", "1/2-1/2"),
    ("1/2-0", "*"),
    ("0-1/2", "*"),
];
const DIALECT: Dialect = Dialect {
    syntax: Syntax::Pgn,
    sides: Chess::SIDES,
    is_result: |word| RESULTS.iter().any(|&(result, _)| result == word),
    terminator: |word| RESULTS.iter().find(|&&(result, _)| result == word).map_or("*", |&(_, terminator)| terminator),
};
/// In lower case, with letters and digits only.
const STANDARD: [&str; 6] = ["", "standard", "chess", "normal", "classical", "fromposition"];
const SHUFFLED: [&str; 12] = [
    "chess960",
    "960",
    "chess960fromposition",
    "fischerandom",
    "fischerrandom",
    "fischerrandomchess",
    "fischerrandom960",
    "frc",
    "dfrc",
    "wildfr",
    "freestyle",
    "freestylechess",
];

fn start(game: &GameRecord, style: Style) -> Result<Replay<Chess>, String> {
    let variant = game.tag("Variant").unwrap_or_default();
    let name = variant.to_ascii_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let shown = SHUFFLED.contains(&name.as_str()).then_some(CHESS960);
    if shown.is_none() && !STANDARD.contains(&name.as_str()) {
        return Err(format!("the variant {} is not played here", quote(variant)));
    }
    let mut case = Case { start: game.start_tag().map(Into::into), style: shown, ..Case::default() };
    let (position, style) = epd::set_up(&mut case, shown.unwrap_or(style))?;
    Ok(Replay::new(position, style, case))
}

fn read_move(replay: &mut Replay<Chess>) -> Result<(), NotationError> {
    if replay.mv().text != NULL_MOVES[0] {
        return replay.position.parse_san(&replay.mv().text).map(|mv| replay.play(mv));
    }
    if replay.position.checkers != 0 {
        return Err(NotationError::impossible("a null move leaves the king in check"));
    }
    let mut passed = replay.position.clone();
    passed.pass();
    replay.jump_to(passed);
    Ok(())
}

pub fn read(input: Input, style: Style) -> impl Iterator<Item = Entry> {
    Games::new(input, DIALECT).map(move |draft| replay::entry(draft, |record| start(record, style), read_move))
}
