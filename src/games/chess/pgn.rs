//! PGN games. As a test case, a game stands for the position at the end of its main line.

use super::notation::CHESS960;
use super::{Chess, epd};
use crate::model::notation::quote;
use crate::model::{NotationError, Presented, Style, Tactics};
use crate::records::input::Input;
use crate::records::pgn::{Games, NULL_MOVES, PgnRules};
use crate::records::replay::{self, Replay};
use crate::records::suite::{Case, Entry};
use crate::records::{GameRecord, Syntax};

/// The game termination marker for a result, or `None` if the word is no result.
fn terminator(word: &str) -> Option<&'static str> {
    match word {
        "1-0" | "1:0" => Some("1-0"),
        "0-1" | "0:1" => Some("0-1"),
        "1/2-1/2" | "1/2:1/2" | "1/2" => Some("1/2-1/2"),
        // An arbiter may award less than a whole point, for which PGN has no marker.
        "*" | "1/2-0" | "0-1/2" => Some("*"),
        _ => None,
    }
}

const PGN_RULES: PgnRules = PgnRules {
    syntax: Syntax::Pgn,
    sides: Chess::SIDES,
    is_result: |word| terminator(word).is_some(),
    terminator: |word| terminator(word).unwrap_or("*"),
};
/// Values of the `Variant` tag are compared in lower case, with only their letters and digits.
const STANDARD_NAMES: [&str; 6] = ["", "standard", "chess", "normal", "classical", "fromposition"];
const CHESS960_NAMES: [&str; 12] = [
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
    let declared = CHESS960_NAMES.contains(&name.as_str()).then_some(CHESS960);
    if declared.is_none() && !STANDARD_NAMES.contains(&name.as_str()) {
        return Err(format!("the variant {} is not played here", quote(variant)));
    }
    // PDN numbers its kinds of draughts from 20 on, and a lettered move such as c3-d4 could pass for one of chess.
    if game
        .tag("GameType")
        .and_then(|kind| kind.split(',').next()?.trim().parse().ok())
        .is_some_and(|kind: u8| kind >= 20)
    {
        return Err("its GameType is one of draughts: choose the game with --game".into());
    }
    let mut case = Case { start: game.start_tag().map(Into::into), style: declared, ..Case::default() };
    let (position, style) = epd::set_up(&mut case, declared.unwrap_or(style))?;
    Ok(Replay::new(position, style, case))
}

fn read_move(replay: &mut Replay<Chess>) -> Result<(), NotationError> {
    if replay.mv().text != NULL_MOVES[0] {
        return replay.position.parse_san(&replay.mv().text).map(|mv| replay.play(mv));
    }
    let passed = replay.position.null_move().filter(|_| replay.position.checkers.is_empty());
    replay.jump_to(passed.ok_or_else(|| NotationError::impossible("a null move leaves the king in check"))?);
    Ok(())
}

pub fn read(input: Input, style: Style) -> impl Iterator<Item = Entry> {
    Games::new(input, PGN_RULES).map(move |draft| replay::entry(draft, |record| start(record, style), read_move))
}
