//! Nim with one heap: take one to three matches, and whoever takes the last one loses.
//!
//! This is the smallest built-in game, and the one to copy. Every built-in game implements the seven traits below.
//! Only [`Game`] and [`Notation`] need real work, because the defaults of the others already give a correct engine.

use super::grid;
use crate::model::presentation::{Palette, Sketch, Tile};
use crate::model::{
    Game, Mcts, Move, Notation, NotationError, Outcome, Player, Presented, Stateless, Style, Tactics, mix,
};
use crate::records::Refereed;
use crate::solver::Solver;

const MOST_MATCHES: u8 = 200;

/// A move: the number of matches taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Take(u8);

impl Move for Take {
    /// A code must never be 0, and a move takes at least one match.
    fn code(self) -> u16 {
        self.0.into()
    }
}

/// A position. The searches clone it for each move, so a game needs no undo and should keep it small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nim {
    matches: u8,
    mover: Player,
}

/// The rules.
impl Game for Nim {
    type Move = Take;

    fn mover(&self) -> Player {
        self.mover
    }

    fn each_move(&self, visit: impl FnMut(Take)) {
        (1..=self.matches.min(3)).map(Take).for_each(visit);
    }

    fn play(&mut self, Take(matches): Take) {
        self.matches -= matches;
        self.mover = !self.mover;
    }

    /// An outcome is for the mover. An empty heap is a win, because the opponent took the last match.
    fn outcome(&self) -> Option<Outcome> {
        (self.matches == 0).then_some(Outcome::Win)
    }

    /// Both players have the same moves, so the key can leave out the mover. Most games must hash it.
    fn key(&self) -> u64 {
        mix(self.matches.into())
    }
}

/// A game would give its evaluation here, as [`Tactics::heuristic`], and its move order. Nim exists to be searched, so
/// the well-known formula is left out on purpose, and every unfinished position scores 0.
impl Tactics for Nim {
    type Evaluator = Stateless;
}

/// Nim has no solver, book or tablebase of its own, so the generic solver proves it.
impl Solver for Nim {}

/// Monte Carlo tree search values a leaf by a random playout.
impl Mcts for Nim {}

/// A position is the heap and the mover, such as `21 x`. A move is a number, which the default `parse_move` reads by
/// comparing it with the text of each legal move.
impl Notation for Nim {
    const NAME: &'static str = "nim";

    fn start(_: u64) -> Self {
        Self { matches: 21, mover: Player::First }
    }

    fn parse(text: &str, _: Style) -> Result<Self, NotationError> {
        let mut words = text.split_whitespace().peekable();
        let word = words.next().ok_or(NotationError::Missing("the number of matches"))?;
        let matches = word.parse().ok().filter(|&matches| matches <= MOST_MATCHES);
        let matches = matches.ok_or_else(|| NotationError::unexpected("a number of matches up to 200", word))?;
        let mover = grid::take_mover(&mut words).unwrap_or(Player::First);
        NotationError::expect_end(words)?;
        Ok(Self { matches, mover })
    }

    fn text(&self, _: Style) -> String {
        format!("{} {}", self.matches, grid::letter_of(self.mover))
    }

    /// Draws the matches in groups of five.
    fn diagram(&self) -> String {
        let groups: Vec<_> =
            (0..self.matches).step_by(5).map(|before| "|".repeat((self.matches - before).min(5).into())).collect();
        groups.chunks(10).map(|row| row.join(" ")).collect::<Vec<_>>().join("\n")
    }

    fn move_text(&self, Take(matches): Take, _: Style) -> String {
        matches.to_string()
    }
}

/// Records and matches use the defaults, except that so short a game needs a shorter random opening.
impl Refereed for Nim {
    const OPENING_PLIES: usize = 1;
}

/// What `secateur play` shows to a person. All of it is optional.
impl Presented for Nim {
    const INSTRUCTIONS: &'static str = "Take 1, 2 or 3 matches. Whoever takes the last one loses.";

    /// Draws the matches in rows, and marks the places of those that the last move took.
    fn sketch(&self, last: Option<Take>) -> Option<Sketch> {
        const ROW: usize = 12;
        let left = usize::from(self.matches);
        let shown = (left + last.map_or(0, |Take(taken)| taken.into())).max(1);
        let height = shown.div_ceil(ROW);
        let sketch = Sketch::new((shown.min(ROW), height), "", Palette::PAPER, &|column, row| {
            let index = (height - 1 - row) * ROW + column;
            let tile = if index < left { Tile::new('|', '¡', None) } else { Tile::new(' ', ' ', None) };
            Tile { is_marked: last.is_some() && (left..shown).contains(&index), ..tile }
        });
        Some(Sketch { row_labels: Vec::new(), ..sketch })
    }

    fn caption(&self) -> Option<String> {
        Some(format!("{} left.", self.matches))
    }

    fn objection(&self, word: &str) -> Option<String> {
        let is_allowed = (1..=3).contains(&word.parse::<u32>().ok()?);
        Some(if is_allowed { "there are not that many left" } else { "you must take 1, 2 or 3" }.into())
    }
}
