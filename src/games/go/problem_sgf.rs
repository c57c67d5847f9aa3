//! Problems in SGF. The stones are set up first, and the moves after them are the answers, right and wrong.

use super::Go;
use super::sgf::{find_move, setup};
use crate::model::{Notation, Player, Style};
use crate::records::RecordedMove;
use crate::records::replay::Draft;
use crate::records::suite::{Case, Claim, Entry};

/// The first of PGN's glyphs, which SGF's `TE` is read as.
const GOOD_MOVE: u8 = 1;

/// SGF has no mark for a right answer, so collections say it in a comment.
fn is_called_right(comment: &str) -> bool {
    let opening = comment.trim_start().to_lowercase();
    // The mark is often appended to a sentence without a space.
    let is_mark =
        |(at, _)| !comment[..at].ends_with(char::is_uppercase) && !comment[..at].to_lowercase().ends_with("not ");
    comment.match_indices("RIGHT").any(is_mark)
        || opening.trim_end_matches(|letter: char| !letter.is_alphanumeric()) == "right"
        || ["correct", "also correct", "正解", "정해"].iter().any(|word| opening.starts_with(word))
}

/// Whether a line, or any branch of it after its first move, is marked as right.
fn leads_to_success(line: &[RecordedMove]) -> bool {
    let is_named_right = |(name, value): &(String, String)| name == "N" && is_called_right(value);
    line.iter().any(|mv| mv.comment.as_deref().is_some_and(is_called_right) || mv.properties.iter().any(is_named_right))
        || line.iter().skip(1).flat_map(|mv| &mv.variations).any(|branch| leads_to_success(branch))
}

fn right_answers(position: &Go, main_line: &[RecordedMove]) -> Vec<String> {
    let others = main_line.first().into_iter().flat_map(|first| &first.variations).map(Vec::as_slice);
    let answer = |line: &[RecordedMove]| {
        let first = line.first().filter(|first| first.marks.contains(&GOOD_MOVE) || leads_to_success(line))?;
        let (index, _) = find_move(&first.properties).ok()?.filter(|&(_, player)| player == position.mover)?;
        Some(position.move_text(position.after_recorded(&first.properties[index].1).ok()?.0, Style::PLAIN))
    };
    [main_line].into_iter().chain(others).filter_map(answer).collect()
}

/// Returns `None` unless the record sets up a problem.
pub fn entry(Draft { line, record, notes, .. }: &Draft) -> Option<Entry> {
    let first_move = record.moves.iter().take_while(|node| matches!(find_move(&node.properties), Ok(None))).count();
    let (set_up, answers) = record.moves.split_at(first_move);
    let mut position = setup(record).ok()?.0;
    for node in set_up {
        position = position.after_setup(&node.properties).ok()?.unwrap_or(position);
    }
    let is_for_white =
        record.comment.as_ref().is_some_and(|task| task.trim_start().to_lowercase().starts_with("white to "));
    if is_for_white && answers.is_empty() && record.tag("PL").is_none() {
        position = position.with_turn(Player::Second);
    }
    let right = Some(right_answers(&position, answers)).filter(|moves| !moves.is_empty());
    // A game with a handicap has stones set up too, and its comments may call a move correct.
    let has_stones = |player| position.board.points().any(|point| position.board.at(point).owner() == Some(player));
    (position.is_problem() || right.is_some() && Player::BOTH.into_iter().all(has_stones)).then(|| {
        let claims = right.map(Claim::Best).into_iter().collect();
        (*line, Ok(Case { claims, notes: notes.clone(), ..Case::at(position.text(Style::PLAIN)) }))
    })
}
