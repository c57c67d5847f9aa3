//! EPD and FEN lines.

use super::Chess;
use super::notation::CHESS960;
use crate::model::notation::quote;
use crate::model::{Game, Notation, Style};
use crate::records::suite::{Case, Claim, lines};
use crate::records::table::fields;

pub fn read(line: &str, style: Style) -> Result<Case, String> {
    let line = line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).unwrap_or(line);
    let mut operations = split_operations(line);
    let mut case = lines::position(operations.remove(0));
    // The first operation follows the position with no semicolon between them.
    let text = case.start.take();
    let words: Vec<_> = text.iter().flat_map(|text| text.split(' ')).collect();
    let (fen, first) = words.split_at(fen_length(&words));
    let first = first.join(" ");
    case.start = text.is_some().then(|| fen.join(" "));
    let (mut position, style) = set_up(&mut case, style)?;
    for word in case.moves.split_whitespace() {
        position.play(position.parse_move(word, style).map_err(|error| error.to_string())?);
    }
    [first.as_str()]
        .into_iter()
        .chain(operations)
        .try_for_each(|text| operate(text.trim(), &position, style, &mut case))?;
    Ok(case)
}

/// Splits at the semicolons that are not in quotes.
fn split_operations(line: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let is_end = |letter: char| {
        is_quoted ^= letter == '"';
        letter == ';' && !is_quoted
    };
    line.split(is_end).collect()
}

/// A FEN has up to four fields and two counters. Some files leave out the later fields.
fn fen_length(words: &[&str]) -> usize {
    let is_field = |&(index, word): &(usize, &&str)| match index {
        0 | 1 => true,
        2 | 3 => !["bm", "am", "dm", "id"].iter().any(|opcode| opcode.eq_ignore_ascii_case(word)),
        _ => index < 6 && !word.starts_with(char::is_alphabetic),
    };
    words.iter().enumerate().take_while(is_field).count()
}

/// Reads the case's start. `KQkq` on a shuffled back rank can only mean Chess960, whatever the flags say.
pub fn set_up(case: &mut Case, style: Style) -> Result<(Chess, Style), String> {
    let Some(fen) = &case.start else { return Ok((Chess::start(0), style)) };
    let parse = |style| Chess::parse(fen, style).map_err(|error| error.to_string());
    let (position, shuffled) = (parse(style)?, parse(CHESS960)?);
    if shuffled.key() == position.key() {
        return Ok((position, style));
    }
    let ranks: Vec<_> = fen.split([' ', '/']).collect();
    if ranks.get(7).is_some_and(|home| home.len() == 8 && home.eq_ignore_ascii_case(ranks[0])) {
        case.style = Some(CHESS960);
        return Ok((shuffled, CHESS960));
    }
    case.notes.push("a castling right was dropped that --chess960 would keep".into());
    Ok((position, style))
}

/// Operations that say nothing about the answer are passed over.
fn operate(operation: &str, position: &Chess, style: Style, case: &mut Case) -> Result<(), String> {
    let (opcode, operands) = operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
    let (opcode, operands) = (opcode.to_ascii_lowercase(), operands.trim());
    let mate = |moves: &str| match moves.parse::<i32>() {
        Ok(moves) => Ok(Claim::MateWithin(moves.into())),
        Err(_) => Err(format!("expected a number of moves after {opcode}, found {}", quote(operands))),
    };
    let moves = || {
        let read = |word: &String| position.parse_san(word).map(|mv| position.move_text(mv, style));
        let moves: Result<Vec<_>, _> = fields(operands).iter().map(read).collect();
        let moves = moves.map_err(|error| format!("{opcode}: {error}"))?;
        if moves.is_empty() { Err(format!("{opcode} names no move")) } else { Ok(moves) }
    };
    match opcode.as_str() {
        "bm" if operands.starts_with('#') => case.claims.push(mate(&operands[1..])?),
        "bm" => case.claims.push(Claim::Best(moves()?)),
        "am" => case.claims.push(Claim::Avoid(moves()?)),
        "dm" => case.claims.push(mate(operands)?),
        "id" => case.id = Some(operands.trim_matches('"').replace(char::is_control, " ")),
        _ => case.perft.extend(lines::perft(operation)?),
    }
    Ok(())
}
