//! Reads PDN games, and names the variant of a game that follows other rules.

use super::notation::in_latin;
use super::variant::{Brazilian, English, International, Russian};
use super::{Position, Variant};
use crate::model::notation::quote;
use crate::model::{Notation, NotationError, Presented, Style};
use crate::records::pgn::{PgnRules, SETUP_COMMAND};
use crate::records::replay::{self, Draft, ReadError, Replay};
use crate::records::suite::Entry;
use crate::records::{GameRecord, Syntax};

pub fn rules<V: Variant>() -> PgnRules {
    PgnRules {
        syntax: Syntax::Pdn,
        sides: Position::<V>::SIDES,
        is_result: |word| terminator(word).is_some(),
        terminator: |word| terminator(word).unwrap_or("*"),
    }
}

/// The result that a word stands for. Some players write it with a colon.
fn terminator(word: &str) -> Option<&'static str> {
    let results = ["*", "2-0", "0-2", "1-1", "0-0", "1-0", "0-1", "1/2-1/2"];
    let letters = || word.bytes().map(|letter| if letter == b':' { b'-' } else { letter });
    results.into_iter().find(|result| result.bytes().eq(letters()))
}

const UNKNOWN_MOVER: &str = "the side to move is not given, and White is assumed";
/// The number of dark squares on an 8×8 board.
const SMALL_BOARD: u32 = 32;
/// A game of another variant is unlikely to have this many plies that are legal in this one too.
const TELLING_PLIES: usize = 4;

/// PDN's number for each variant, its name, and the `--game` that plays it.
const VARIANTS: [(u8, &str, Option<&str>); 14] = [
    (20, "international", Some(International::NAME)),
    (21, "English", Some(English::NAME)),
    (22, "Italian", None),
    (23, "American pool", None),
    (24, "Spanish", None),
    (25, "Russian", Some(Russian::NAME)),
    (26, "Brazilian", Some(Brazilian::NAME)),
    (27, "Canadian", None),
    (28, "Portuguese", None),
    (29, "Czech", None),
    (30, "Turkish", None),
    (31, "Thai", None),
    (40, "Frisian", None),
    (41, "Spantsiretti", None),
];

/// PDN allows `?` for the side to move. Black is then to move if it can make the `next` move, and otherwise White.
/// The second value is true if White was assumed because there is no next move.
fn with_known_mover<V: Variant>(fen: &str, next: Option<&str>) -> (String, bool) {
    let Some(pieces) = fen.strip_prefix('?') else { return (fen.into(), false) };
    let [white, black] = ["W", "B"].map(|side| format!("{side}{pieces}"));
    let is_blacks = |word| {
        Position::<V>::parse(&black, Style::PLAIN).is_ok_and(|start| start.parse_move(word, Style::PLAIN).is_ok())
    };
    if next.is_some_and(is_blacks) { (black, false) } else { (white, next.is_none()) }
}

/// The position that the command `/FEN "..."/` sets up. With no pieces, as in `B::`, it only gives the turn.
fn set_up<V: Variant>(replay: &Replay<Position<V>>, command: &str) -> Result<Position<V>, NotationError> {
    let fen = command.split('"').nth(1).ok_or_else(|| NotationError::unexpected("/FEN \"POSITION\"/", command))?;
    let turn = fen.trim().strip_suffix("::").filter(|turn| turn.len() == 1);
    let fen = turn.map_or(fen.into(), |turn| format!("{turn}{}", &replay.position.fen()[1..]));
    Position::parse(&with_known_mover::<V>(fen.trim(), replay.next_text()).0, Style::PLAIN)
}

/// The variant that a name such as `Russian` or `American checkers` stands for.
fn variant_named(name: &str) -> Option<&'static (u8, &'static str, Option<&'static str>)> {
    let name = name.trim().to_lowercase();
    let name = name.trim_end_matches(" draughts").trim_end_matches(" checkers");
    let name = match name {
        "american" => English::NAME,
        "shashki" | "русские шашки" => Russian::NAME,
        name => name,
    };
    VARIANTS.iter().find(|(_, known, game)| known.eq_ignore_ascii_case(name) || *game == Some(name))
}

/// Fails if the tags name another game than `V`.
fn check_tags<V: Variant>(record: &GameRecord) -> Result<(), String> {
    let is_plain = |name: &str| ["standard", "from position"].contains(&&*name.to_ascii_lowercase());
    let mut named = Vec::new();
    if let Some(name) = record.tag("Variant").filter(|name| !is_plain(name)) {
        named.push(variant_named(name).ok_or(format!("the variant {} is not played here", quote(name)))?);
    }
    if let Some(kind) = record.tag("GameType").filter(|kind| !kind.is_empty()) {
        let fields: Vec<_> = kind.split(',').map(str::trim).collect();
        let is_this = |&&(number, ..): &&(u8, _, _)| {
            let side = if number == International::GAME_TYPE { "10" } else { "8" };
            let has_other_board = number == V::GAME_TYPE && fields.iter().skip(2).take(2).any(|field| *field != side);
            fields[0] == number.to_string() && !has_other_board
        };
        let known = VARIANTS.iter().find(is_this).or(variant_named(kind));
        named.push(known.ok_or(format!("GameType {} is not played here", quote(kind)))?);
    }
    match named.into_iter().find(|(number, ..)| *number != V::GAME_TYPE) {
        Some((number, name, Some(game))) => {
            Err(format!("this is {name} draughts (GameType {number}): use --game {game}"))
        }
        Some((number, name, None)) => Err(format!("{name} draughts (GameType {number}) is not played here")),
        None => Ok(()),
    }
}

fn start<V: Variant>(record: &GameRecord) -> Result<Replay<Position<V>>, String> {
    check_tags::<V>(record)?;
    let Some(fen) = record.start_tag() else { return Replay::at(None) };
    let next = record.moves.first().map(|mv| mv.text.as_str());
    let (fen, is_assumed) = with_known_mover::<V>(fen.trim_end_matches('.'), next);
    Ok(Replay::at(Some(&fen))?.with_note(is_assumed.then(|| UNKNOWN_MOVER.into())))
}

/// What a game with no `GameType` looks like, unless it looks like one of `V`.
fn likely_variant<V: Variant>(record: &GameRecord) -> Option<&'static str> {
    let texts = record.moves.iter().map(|mv| mv.text.as_str()).chain(record.tag("FEN"));
    let is_lettered =
        |text: &str| in_latin(text).as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    let has_letters = record.moves.first().map(|mv| mv.text.as_str()).or(record.tag("FEN")).is_some_and(is_lettered);
    let numbers = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_digit())).flat_map(str::parse::<u32>);
    let (first_square, largest) = (numbers.clone().next(), numbers.max()?);
    let (is_ours, advice) = match record.moves.first().map(|mv| mv.text.as_bytes()) {
        _ if record.tag("GameType").is_some() => return None,
        _ if has_letters => (V::IS_ALGEBRAIC, "its squares have letters, so try --game russian or --game brazilian"),
        // No piece of the 8×8 board's first position can move from such a square.
        _ if largest > SMALL_BOARD || record.start_tag().is_none() && first_square? > 24 => (
            V::GAME_TYPE == International::GAME_TYPE,
            "its squares are those of the 10×10 board, so try --game draughts",
        ),
        Some([b'2', b'1'..=b'4', ..]) if record.start_tag().is_none() => (
            false,
            "White begins on a numbered 8×8 board, so this is probably Italian draughts, which is not played here",
        ),
        _ => (V::BLACK_BEGINS, "no square is above 32, so try --game checkers"),
    };
    (!is_ours).then_some(advice)
}

fn read_move<V: Variant>(replay: &mut Replay<Position<V>>) -> Result<(), NotationError> {
    let text = &replay.mv().text;
    if text.starts_with(SETUP_COMMAND) {
        set_up(replay, text).map(|position| replay.jump_to(position))
    } else {
        let with_reason = |error: NotationError| error.because(|| replay.position.objection(text));
        replay.position.parse_move(text, Style::PLAIN).map_err(with_reason).map(|mv| replay.play(mv))
    }
}

pub fn entry<V: Variant>(draft: Result<Draft, ReadError>) -> Entry {
    let record = draft.as_ref().ok().map(|draft| &draft.record);
    let likely_variant = record.and_then(likely_variant::<V>);
    // A problem has no moves to give it away, but a win is 1-0 in checkers and 2-0 on the large board.
    let is_problem = record.is_some_and(|record| {
        V::GAME_TYPE == International::GAME_TYPE
            && record.moves.len() < TELLING_PLIES
            && ["1-0", "0-1", "1/2-1/2"].contains(&record.ending.as_deref().unwrap_or_default())
    });
    let is_unnamed = record.is_some_and(|record| record.tag("GameType").or(record.tag("Variant")).is_none());
    let mut plies = 0;
    let (line, case) = replay::entry(draft, start::<V>, |replay| read_move(replay).map(|()| plies += 1));
    match (case, likely_variant) {
        (Err(cause), Some(name)) if plies < TELLING_PLIES => (line, Err(format!("{cause}: {name}"))),
        (Ok(case), Some(name)) if is_problem && case.record.as_ref().is_some_and(|record| record.start.is_some()) => {
            (line, Err(format!("{name}, or declare a 10×10 problem with [GameType \"20\"]")))
        }
        (Err(cause), _) if V::IS_ALGEBRAIC && is_unnamed && cause.contains("must capture") => {
            (line, Err(format!("{cause}: it names no GameType, and may follow other rules, such as the Czech ones")))
        }
        (case, _) => (line, case),
    }
}
