//! Othello in SGF, where it is `GM[2]`. Programs write a square either as `f5` or as Go's pair of letters, `fe`.

use super::Othello;
use crate::games::grid;
use crate::model::notation::quote;
use crate::model::{Game, Notation, NotationError, Player, Style};
use crate::records::replay::{self, Draft, ReadError, Replay};
use crate::records::sgf::COLOURS;
use crate::records::suite::Entry;
use crate::records::{GameRecord, Property, find};

/// The two spellings of a move in SGF. A record is written back in the one that it came in.
pub const SQUARES: Style = Style { value: "SGF", ..Style::PLAIN };
pub const LETTER_PAIRS: Style = Style { value: "SGF with letter pairs", ..Style::PLAIN };
const SETUP: [(&str, char); 3] = [("AE", '-'), ("AB", 'X'), ("AW", 'O')];

/// Whether some text that opens a record is SGF. GGF names its game in words, and has its moves in one node.
pub fn is_sgf(text: &str) -> bool {
    let is_numbered = |value: &str| value.starts_with(|letter: char| letter.is_ascii_digit());
    // After SGF's version, what looks like the name of the game may be part of a comment.
    let game = text.split_once("GM[").map(|(before, value)| before.contains("(;FF[") || is_numbered(value));
    game.unwrap_or_else(|| text.contains("FF[") || text.contains("];B[") || text.contains("\n;B["))
}

/// Spells a move for SGF. `name` is a square or `pass`, as the engine protocol writes it.
pub fn spell(name: &str, style: Style) -> String {
    match name.as_bytes() {
        &[column, row] if style == LETTER_PAIRS => [column, row - b'1' + b'a'].map(char::from).iter().collect(),
        [_, _] => name.into(),
        _ => String::new(),
    }
}

/// Reads a square as its column and its row, counted from the top left.
fn square(value: &str) -> Result<(usize, usize), NotationError> {
    match *value.trim().to_ascii_lowercase().as_bytes() {
        [column @ b'a'..=b'h', row @ b'1'..=b'8'] => Ok(((column - b'a').into(), (row - b'1').into())),
        [column @ b'a'..=b'h', row @ b'a'..=b'h'] => Ok(((column - b'a').into(), (row - b'a').into())),
        _ => Err(NotationError::unexpected("a square such as f5 or fe", value)),
    }
}

fn player(colour: &str) -> Option<Player> {
    Player::BOTH.into_iter().find(|player| COLOURS[player.index()].eq_ignore_ascii_case(colour))
}

fn has_setup(node: &[Property]) -> bool {
    SETUP.iter().any(|(name, _)| find(node, name).is_some())
}

/// The text of the position after a node's set-up. `squares` is the board before it.
fn set_up(squares: &str, node: &[Property], mover: Player) -> Result<String, NotationError> {
    let mut squares: Vec<_> = squares.chars().take(64).collect();
    for (name, value) in node.iter().filter(|(_, value)| !value.is_empty()) {
        let Some(&(_, letter)) = SETUP.iter().find(|(known, _)| known == name) else { continue };
        // Two corners stand for their rectangle.
        let (one, other) = value.split_once(':').unwrap_or((value, value));
        let (one, other) = (square(one)?, square(other)?);
        for row in one.1.min(other.1)..=one.1.max(other.1) {
            squares[8 * row + one.0.min(other.0)..=8 * row + one.0.max(other.0)].fill(letter);
        }
    }
    let mover = find(node, "PL").and_then(player).unwrap_or(mover);
    Ok(format!("{} {}", String::from_iter(squares), ['X', 'O'][mover.index()]))
}

fn start(record: &GameRecord) -> Result<Replay<Othello>, String> {
    if let Some(game) = record.tag("GM").filter(|&game| game != "2") {
        return Err(format!("the game is GM {}, and Othello is GM 2", quote(game)));
    }
    if let Some(size) = record.tag("SZ").filter(|size| !["", "8", "8:8"].contains(size)) {
        return Err(format!("the board {} is not played here, only 8×8", quote(size)));
    }
    let mut moves = record.moves.iter().flat_map(|mv| &mv.properties).filter(|(name, _)| player(name).is_some());
    let first = moves.clone().find_map(|(name, _)| player(name)).unwrap_or(Player::First);
    let has_squares = moves.any(|(_, value)| value.ends_with(|letter: char| letter.is_ascii_digit()));
    let start = has_setup(&record.tags).then(|| set_up(&"-".repeat(64), &record.tags, first));
    let start = start.transpose().map_err(|error| error.to_string())?;
    Ok(Replay::at(start.as_deref())?.spelled_in(if has_squares { SQUARES } else { LETTER_PAIRS }))
}

fn read_node(replay: &mut Replay<Othello>) -> Result<(), NotationError> {
    if has_setup(&replay.mv().properties) {
        let text = set_up(&replay.position.text(Style::PLAIN), &replay.mv().properties, replay.position.mover())?;
        replay.jump_to(Othello::parse(&text, Style::PLAIN)?);
    }
    let Some(index) = replay.mv().properties.iter().position(|(name, _)| player(name).is_some()) else { return Ok(()) };
    let (colour, value) = replay.mv().properties[index].clone();
    let is_pass = ["", "tt", "pa", "pass"].iter().any(|pass| pass.eq_ignore_ascii_case(value.trim()));
    // Some programs close a game with passes, as in Go.
    if is_pass && replay.position.outcome().is_some() {
        return Ok(());
    }
    if !is_pass && replay.mv().position.is_none() {
        replay.imply();
    }
    if player(&colour) != Some(replay.position.mover()) {
        return Err(NotationError::Refused(format!("move {} is played out of turn", quote(&value))));
    }
    let name = |(column, row): (usize, usize)| grid::cell_name(8 * row + column, 8);
    let mv = replay.position.parse_move(&if is_pass { "pass".into() } else { name(square(&value)?) }, Style::PLAIN)?;
    replay.mv_mut().properties.remove(index);
    replay.play(mv);
    Ok(())
}

pub fn entry(draft: Result<Draft, ReadError>) -> Entry {
    replay::entry(draft, start, read_node)
}
