//! EPD and FEN lines.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_while};
use nom::character::complete::char;
use nom::combinator::{iterator, opt, recognize};
use nom::sequence::preceded;

use super::Chess;
use super::notation::CHESS960;
use crate::model::notation::quote;
use crate::model::{Game, Notation, Style};
use crate::records::suite::{Case, Claim, lines};
use crate::records::table::fields;

/// The opcodes that are read. Each opens an operation, even where the semicolon before it is missing.
const OPCODES: [&str; 6] = ["bm", "am", "dm", "id", "hmvc", "fmvn"];

pub fn read(line: &str, style: Style) -> Result<Case, String> {
    let line = line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).unwrap_or(line);
    let mut operations = split_operations(line);
    // The first operation follows the position with no semicolon between them.
    let first = operations.remove(0);
    let mut case = lines::position(&first.join(" "));
    let text = case.start.take();
    let words: Vec<_> = text.iter().flat_map(|text| text.split(' ')).collect();
    let (fen, rest) = words.split_at(fen_length(&words));
    operations.insert(0, rest.into());
    case.start = text.is_some().then(|| with_counters(fen, &operations));
    let (mut position, style) = set_up(&mut case, style)?;
    for word in case.moves.split_whitespace() {
        position.play(position.parse_move(word, style).map_err(|error| error.to_string())?);
    }
    operations.iter().try_for_each(|words| read_operation(&words.join(" "), &position, style, &mut case))?;
    Ok(case)
}

/// The words of each operation, the position counting as the first. A quoted string is one word.
fn split_operations(line: &str) -> Vec<Vec<&str>> {
    let quoted = recognize((char::<_, ()>('"'), take_till(|letter| letter == '"'), opt(char('"'))));
    let plain = take_till1(|letter: char| letter.is_whitespace() || letter == ';');
    let words = iterator(line, preceded(take_while(char::is_whitespace), alt((tag(";"), quoted, plain))));
    let (mut operations, mut current) = (Vec::new(), Vec::<&str>::new());
    for word in words {
        // A remark such as `c0 I am lost` is free text, and so is a name until its quotes have closed.
        let is_text = match current[..] {
            [opcode, ..] if matches!(opcode.as_bytes(), [b'c' | b'C', b'0'..=b'9']) => true,
            [opcode, ref name @ ..] => {
                opcode.eq_ignore_ascii_case("id") && !name.iter().any(|word| word.ends_with('"'))
            }
            [] => true,
        };
        let is_opcode = OPCODES.iter().any(|opcode| opcode.eq_ignore_ascii_case(word)) || word == "c0";
        if word == ";" || is_opcode && !is_text {
            operations.push(std::mem::take(&mut current));
        }
        current.extend((word != ";").then_some(word));
    }
    operations.push(current);
    operations
}

/// A FEN has up to four fields and two counters. Some files leave out the later fields.
fn fen_length(words: &[&str]) -> usize {
    let is_field = |&(index, word): &(usize, &&str)| index < 4 || index < 6 && !word.starts_with(char::is_alphabetic);
    words.iter().enumerate().take_while(is_field).count()
}

/// EPD gives a FEN's two counters as operations.
fn with_counters(fen: &[&str], operations: &[Vec<&str>]) -> String {
    let operand = |opcode: &str| {
        operations.iter().find_map(|words| words.get(1).copied().filter(|_| words[0].eq_ignore_ascii_case(opcode)))
    };
    let (clock, number) = (operand("hmvc"), operand("fmvn"));
    if clock.is_none() && number.is_none() {
        return fen.join(" ");
    }
    let field = |index: usize, default| fen.get(index).copied().unwrap_or(default);
    let (clock, number) = (clock.unwrap_or(field(4, "0")), number.unwrap_or(field(5, "1")));
    [field(0, ""), field(1, "w"), field(2, "-"), field(3, "-"), clock, number].join(" ")
}

/// Splits operands into moves. A check mark or a promotion piece that follows a space is joined to its move.
fn moves_in(operands: &str) -> Vec<String> {
    let mut moves: Vec<String> = Vec::new();
    for word in fields(operands) {
        let is_piece = word.trim_matches(['(', ')', '+', '#', '!', '?']).len() == 1;
        match moves.last_mut() {
            Some(last) if is_piece || !word.starts_with(char::is_alphanumeric) => *last += &word,
            _ => moves.push(word),
        }
    }
    moves
}

/// Reads the case's start position. `KQkq` on a shuffled back rank can only mean Chess960, whatever the flags say.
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

/// Adds an operation's claims to the case, and keeps its text so that a review can write it back.
fn read_operation(operation: &str, position: &Chess, style: Style, case: &mut Case) -> Result<(), String> {
    let (opcode, operands) = operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
    let (opcode, operands) = (opcode.to_ascii_lowercase(), operands.trim());
    let mate = |moves: &str| match moves.parse::<i32>() {
        Ok(moves) => Ok(Claim::MateWithin(moves.into())),
        Err(_) => Err(format!("expected a number of moves after {opcode}, found {}", quote(operands))),
    };
    let moves = || {
        let read = |word: &String| position.parse_san(word).map(|mv| position.move_text(mv, style));
        let moves: Result<Vec<_>, _> = moves_in(operands).iter().map(read).collect();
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
    // The name and the counters have places of their own in a record.
    if !["", "id", "hmvc", "fmvn"].contains(&opcode.as_str()) {
        case.remarks.push(format!("{operation};"));
    }
    Ok(())
}
