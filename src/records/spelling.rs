//! The first pass of writing a record, which replays it to spell its moves as the game's files do.
//!
//! Only this pass needs the rules, so the writers of PGN and SGF are compiled once and not for each game.

use super::{RecordedMove, Refereed};
use crate::model::{NotationError, Player, Style};

pub struct SpelledMove<'a> {
    pub recorded: &'a RecordedMove,
    pub mover: Player,
    /// A verbatim move is not replayed, and has no spelling here.
    pub text: Option<String>,
    pub variations: Vec<Vec<SpelledMove<'a>>>,
}

/// Spells a line from `start`, with its variations. Implied moves are played but left out, as they were in the file.
pub fn spell<'a, G: Refereed>(
    moves: &'a [RecordedMove],
    start: &G,
    style: Style,
) -> Result<Vec<SpelledMove<'a>>, NotationError> {
    // A position can be large and variations nest deeply, so the position is kept off the stack.
    let (mut position, mut line) = (Box::new(start.clone()), Vec::new());
    for recorded in moves {
        if let Some(text) = &recorded.position {
            *position = G::parse(text, style)?;
        }
        let variations = recorded.variations.iter().filter(|_| !recorded.is_implied);
        let variations = variations.map(|line| spell(line, &*position, style)).collect::<Result<_, _>>()?;
        let (mover, text) = (position.mover(), recorded.play(&mut *position, style)?);
        line.extend((!recorded.is_implied).then_some(SpelledMove { recorded, mover, text, variations }));
    }
    Ok(line)
}
