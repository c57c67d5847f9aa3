//! Reads PDN games of international draughts, and names the variant of a game that follows other rules.

use super::Draughts;
use super::moves::DraughtsMove;
use crate::model::notation::quote;
use crate::model::{Notation, NotationError, Presented, Style};
use crate::records::pgn::{PgnRules, SETUP_COMMAND};
use crate::records::replay::{self, Draft, ReadError, Replay};
use crate::records::suite::Entry;
use crate::records::{GameRecord, Syntax};

pub const PGN_RULES: PgnRules = PgnRules {
    syntax: Syntax::Pdn,
    sides: Draughts::SIDES,
    is_result: |word| ["*", "2-0", "0-2", "1-1", "0-0", "1-0", "0-1", "1/2-1/2"].contains(&word),
    terminator: |result| result,
};
const UNKNOWN_MOVER: &str = "the side to move is not given, and White is assumed";
/// The number of dark squares on an 8×8 board.
const SMALL_BOARD: u32 = 32;
/// A game of another variant is unlikely to have this many plies that are legal on the 10×10 board too.
const TELLING_PLIES: usize = 4;

/// PDN's numbers for other rules than the international ones.
const VARIANTS: [(&str, &str); 13] = [
    ("21", "English"),
    ("22", "Italian"),
    ("23", "American pool"),
    ("24", "Spanish"),
    ("25", "Russian"),
    ("26", "Brazilian"),
    ("27", "Canadian"),
    ("28", "Portuguese"),
    ("29", "Czech"),
    ("30", "Turkish"),
    ("31", "Thai"),
    ("40", "Frisian"),
    ("41", "Spantsiretti"),
];

fn parse_move(position: &Draughts, word: &str) -> Result<DraughtsMove, NotationError> {
    position.parse_move(&word.replace(':', "x"), Style::PLAIN)
}

/// PDN allows `?` for the side to move. Black is then to move if it can make the `next` move, and otherwise White.
/// The second value is true if White was assumed because there is no next move.
fn with_known_mover(fen: &str, next: Option<&str>) -> (String, bool) {
    let Some(pieces) = fen.strip_prefix('?') else { return (fen.into(), false) };
    let [white, black] = ["W", "B"].map(|side| format!("{side}{pieces}"));
    let is_blacks = |word| Draughts::parse(&black, Style::PLAIN).is_ok_and(|start| parse_move(&start, word).is_ok());
    if next.is_some_and(is_blacks) { (black, false) } else { (white, next.is_none()) }
}

/// The position that the command `/FEN "..."/` sets up. With no pieces, as in `B::`, it only gives the turn.
fn set_up(replay: &Replay<Draughts>, command: &str) -> Result<Draughts, NotationError> {
    let fen = command.split('"').nth(1).ok_or_else(|| NotationError::unexpected("/FEN \"POSITION\"/", command))?;
    let turn = fen.trim().strip_suffix("::").filter(|turn| turn.len() == 1);
    let fen = turn.map_or(fen.into(), |turn| format!("{turn}{}", &replay.position.fen()[1..]));
    Draughts::parse(&with_known_mover(fen.trim(), replay.next_text()).0, Style::PLAIN)
}

fn start(record: &GameRecord) -> Result<Replay<Draughts>, String> {
    let variant =
        record.tag("Variant").filter(|name| !["standard", "from position"].contains(&&*name.to_ascii_lowercase()));
    let kind: Vec<_> =
        record.tag("GameType").filter(|kind| !kind.is_empty()).unwrap_or("20").split(',').map(str::trim).collect();
    let name = match (&kind[..], variant) {
        (["20"] | ["20", _] | ["20", _, "10", "10", ..], None) => {
            let Some(fen) = record.start_tag() else { return Replay::at(None) };
            let next = record.moves.first().map(|mv| mv.text.as_str());
            let (fen, is_assumed) = with_known_mover(fen.trim_end_matches('.'), next);
            return Ok(Replay::at(Some(&fen))?.with_note(is_assumed.then(|| UNKNOWN_MOVER.into())));
        }
        (_, Some(name)) => format!("the variant {}", quote(name)),
        (_, None) => match VARIANTS.iter().find(|(known, _)| *known == kind[0]) {
            Some((number, name)) => format!("{name} draughts (GameType {number})"),
            None => format!("GameType {}", quote(&kind.join(","))),
        },
    };
    Err(format!("{name} is not played here, only international draughts"))
}

/// The variant that a game with no `GameType` may be, if nothing in it needs a board of 10×10.
fn likely_variant(record: &GameRecord) -> Option<&'static str> {
    let texts = record.moves.iter().map(|mv| mv.text.as_str()).chain(record.tag("FEN"));
    let numbers = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_digit()));
    let largest = numbers.filter_map(|digits| digits.parse::<u32>().ok()).max();
    match record.moves.first().map(|mv| mv.text.as_bytes()) {
        _ if record.tag("GameType").is_some() => None,
        Some([b'a'..=b'h', b'1'..=b'8', ..]) => Some("Russian draughts, as its squares have letters"),
        _ => (largest? <= SMALL_BOARD).then_some("English draughts (checkers), as no square is above 32"),
    }
}

fn read_move(replay: &mut Replay<Draughts>) -> Result<(), NotationError> {
    let text = &replay.mv().text;
    if text.starts_with(SETUP_COMMAND) {
        set_up(replay, text).map(|position| replay.jump_to(position))
    } else {
        parse_move(&replay.position, text).map(|mv| replay.play(mv))
    }
}

pub fn entry(draft: Result<Draft, ReadError>) -> Entry {
    let record = draft.as_ref().ok().map(|draft| &draft.record);
    let likely_variant = record.and_then(likely_variant);
    // A problem has no moves to give it away, but a win is 1-0 in checkers and 2-0 here.
    let is_problem = record.is_some_and(|record| {
        record.moves.len() < TELLING_PLIES
            && ["1-0", "0-1", "1/2-1/2"].contains(&record.ending.as_deref().unwrap_or_default())
    });
    let mut plies = 0;
    let (line, case) = replay::entry(draft, start, |replay| read_move(replay).map(|()| plies += 1));
    let advice = |name| {
        format!("it looks like {name}; only international draughts is played here, which [GameType \"20\"] declares")
    };
    match (case, likely_variant) {
        (Err(cause), Some(name)) if plies < TELLING_PLIES => (line, Err(format!("{cause}: {}", advice(name)))),
        (Ok(case), Some(name)) if is_problem && case.record.as_ref().is_some_and(|record| record.start.is_some()) => {
            (line, Err(advice(name)))
        }
        (case, _) => (line, case),
    }
}
