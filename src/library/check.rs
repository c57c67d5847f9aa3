//! The contract of the public traits, tried on random games.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::adapter::key;
use super::learned;
use super::rules::{Features, Outcome, Player, Rules};
use crate::model::notation::quote;
use crate::model::{MAX_MOVES, Random, Score};
use crate::records::suite::is_comment;

const MOST_GAMES: usize = 300;
/// No new game starts after this many positions.
const ENOUGH_POSITIONS: usize = 30_000;
const LONGEST_GAME: usize = 20_000;
const MOST_ACTIVE_INPUTS: usize = 128;

/// A way in which a game breaks its trait's contract, and a position that shows it.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Breach(String);

/// A failed test prints this form, so it too is the sentence.
impl fmt::Debug for Breach {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Holds [`Rules`] to its contract, in seeded random games from `start`. Call it in a test.
///
/// # Errors
///
/// The first breach that it meets.
pub fn check<G: Rules>(start: &G) -> Result<(), Breach> {
    walk(start, |_| Ok(()))
}

/// Like [`check`], for [`Features`] too.
///
/// # Errors
///
/// The first breach that it meets.
pub fn check_features<G: Features>(start: &G) -> Result<(), Breach> {
    learned::embedded::<G>().transpose().map_err(Breach)?;
    walk(start, |position| {
        [Player::First, Player::Second].into_iter().try_for_each(|view| check_inputs(position, view))
    })
}

fn require(holds: bool, breach: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(breach()) }
}

pub(super) fn check_name<G: Rules>() -> Result<(), String> {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    require((1..=16).contains(&G::NAME.len()) && G::NAME.bytes().all(is_plain) && !G::NAME.starts_with('-'), || {
        format!("NAME is {}, and not 1 to 16 lower-case letters, digits and inner hyphens", quote(G::NAME))
    })
}

fn walk<G: Rules>(start: &G, also: impl Fn(&G) -> Result<(), String>) -> Result<(), Breach> {
    check_name::<G>().map_err(Breach)?;
    let (mut random, mut texts, mut positions) = (Random::new(1), HashMap::new(), 0);
    for _ in 0..MOST_GAMES {
        let (mut position, mut last_seen) = (start.clone(), HashMap::new());
        for ply in 0.. {
            let text = position.to_string();
            let breach = |cause| Breach(format!("{cause}, in the position {text:?}"));
            let moves = check_position(&position, &text, &mut texts).map_err(breach)?;
            also(&position).map_err(breach)?;
            positions += 1;
            if let Some(earlier) = last_seen.insert(key(&position), ply) {
                require(G::REPEATS, || "a position comes back, but REPEATS is not set".into()).map_err(breach)?;
                require(ply - earlier > 2, || "a position comes back after only two plies".into()).map_err(breach)?;
                break;
            }
            require(ply < LONGEST_GAME, || format!("play has not ended after {ply} plies")).map_err(breach)?;
            let Some(mv) = random.pick(&moves) else { break };
            let mover = position.mover();
            position.play(mv);
            require(position.mover() != mover, || format!("the turn does not pass after {mv}")).map_err(breach)?;
        }
        if positions >= ENOUGH_POSITIONS {
            break;
        }
    }
    Ok(())
}

/// `texts` has the text of each hash so far. Returns the moves.
fn check_position<G: Rules>(
    position: &G,
    text: &str,
    texts: &mut HashMap<u64, String>,
) -> Result<Vec<G::Move>, String> {
    let moves: Vec<_> = position.moves().take(MAX_MOVES + 1).collect();
    check_moves::<G>(&moves)?;
    let words: Vec<_> = text.split_whitespace().collect();
    require(!words.is_empty() && !text.contains(char::is_control), || "the text is not one line".into())?;
    let is_keyword =
        |word: &&&str| ["position", "startpos", "fen", "moves"].iter().any(|key| key.eq_ignore_ascii_case(word));
    words.iter().find(is_keyword).map_or(Ok(()), |word| Err(format!("the text has the word {word}")))?;
    require(!text.contains([';', '"']), || "the text has a semicolon or a quotation mark".into())?;
    require(!is_comment(words[0]), || "the text begins as a comment does".into())?;
    // The protocol keeps the words, and not the spaces between them.
    let read: G = words.join(" ").parse().map_err(|cause| format!("FromStr refuses what Display wrote ({cause})"))?;
    let is_same = read.to_string() == text
        && read.mover() == position.mover()
        && read.moves().take(MAX_MOVES + 1).count() == moves.len()
        && read.moves().all(|mv| moves.contains(&mv));
    require(is_same, || "the text reads back as another position".into())?;
    require(key(&read) == key(position), || "Hash covers something that the text does not".into())?;
    let twin = texts.entry(key(position)).or_insert_with(|| text.into());
    require(twin == text, || format!("Hash leaves out what tells {twin:?} apart"))?;
    if moves.is_empty() {
        check_outcome::<G>(position.outcome())?;
    }
    Ok(moves)
}

fn check_moves<G: Rules>(moves: &[G::Move]) -> Result<(), String> {
    require(moves.len() <= MAX_MOVES, || format!("there are more than {MAX_MOVES} moves"))?;
    let (mut words, mut codes) = (HashSet::new(), HashMap::new());
    for &mv in moves {
        let (word, code) = (mv.to_string(), G::code(mv));
        let is_word = !word.is_empty() && !word.contains(|letter: char| letter.is_whitespace() || letter.is_control());
        require(is_word, || format!("the move {word:?} is not one word"))?;
        require(words.insert(word.to_ascii_lowercase()), || format!("two moves are written {word}"))?;
        require(code < u16::MAX, || format!("the move {word} has the code {code}, which is too large"))?;
        if let Some(other) = codes.insert(code, mv) {
            return Err(format!("the moves {other} and {word} share the code {code}"));
        }
    }
    Ok(())
}

fn check_outcome<G: Rules>(outcome: Outcome) -> Result<(), String> {
    let lead = if let Outcome::Margin(lead) = outcome { Some(lead) } else { None };
    require(lead.is_some() == G::ENDS_IN_MARGIN, || {
        format!("the outcome is {outcome:?}, but ENDS_IN_MARGIN is {}", G::ENDS_IN_MARGIN)
    })?;
    require(lead.is_none_or(|lead| Score::estimate(lead).0 == lead), || format!("{outcome:?} is beyond ±25,000"))
}

fn check_inputs<G: Features>(position: &G, view: Player) -> Result<(), String> {
    let mut seen = HashSet::new();
    position.inputs(view).try_for_each(|input| {
        require(usize::from(input) < G::INPUTS, || format!("the input {input} is not below INPUTS"))?;
        require(seen.insert(input), || format!("the input {input} is given twice"))?;
        require(seen.len() <= MOST_ACTIVE_INPUTS, || format!("more than {MOST_ACTIVE_INPUTS} inputs are on"))
    })
}
