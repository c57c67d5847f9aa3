//! PGN games. Each stands for the position at the end of its main line.

use super::notation::CHESS960;
use super::{Chess, epd};
use crate::model::notation::quote;
use crate::model::{NotationError, Style};
use crate::records::pgn::{self, TextGame};
use crate::records::suite::replay::{self, Replay};
use crate::records::suite::{Case, Entry};

const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "1/2", "½-½", "*"];
const NULL_MOVES: [&str; 6] = ["--", "Z0", "0000", "@@@@", "<>", "null"];
/// In lower case, with letters and digits only.
const STANDARD: [&str; 6] = ["", "standard", "chess", "normal", "classical", "fromposition"];
const SHUFFLED: [&str; 7] = ["chess960", "960", "fischerandom", "fischerrandom", "fischerrandomchess", "frc", "wildfr"];

fn start(game: &TextGame, style: Style) -> Result<Replay<Chess>, String> {
    let variant = game.tag("Variant").unwrap_or_default();
    let name = variant.to_ascii_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let shown = SHUFFLED.contains(&name.as_str()).then_some(CHESS960);
    if shown.is_none() && !STANDARD.contains(&name.as_str()) {
        return Err(format!("the variant {} is not played here", quote(variant)));
    }
    let mut case = Case { start: game.tag("FEN").map(Into::into), style: shown, ..Case::default() };
    let (position, style) = epd::set_up(&mut case, shown.unwrap_or(style))?;
    Ok(Replay::new(position, style, case))
}

fn play(replay: &mut Replay<Chess>, word: &str) -> Result<(), NotationError> {
    if !NULL_MOVES.iter().any(|null| null.eq_ignore_ascii_case(word)) {
        return replay.position.parse_san(word).map(|mv| replay.play(mv));
    }
    if replay.position.checkers != 0 {
        return Err(NotationError::impossible("a null move leaves the king in check"));
    }
    let mut passed = replay.position.clone();
    passed.pass();
    replay.jump_to(passed);
    Ok(())
}

pub fn read(text: &str, style: Style) -> Vec<Entry> {
    pgn::games(text, |word| RESULTS.contains(&word))
        .map(|game| replay::entry(&game, start(&game, style), play))
        .collect()
}
