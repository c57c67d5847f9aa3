//! A game with all the optional parts: a token goes round four cells, until a player stops it.

use std::fmt;
use std::str::FromStr;

use secateur::{Features, Outcome, Player, Rules};

#[derive(Clone, Hash)]
pub struct Ring {
    pub steps: u8,
    pub mover: Player,
    pub is_over: bool,
}

impl Rules for Ring {
    /// `g` goes on and `s` stops.
    type Move = char;

    const NAME: &'static str = "ring";
    const REPEATS: bool = true;
    const ENDS_IN_MARGIN: bool = true;

    fn start() -> Self {
        Self { steps: 0, mover: Player::First, is_over: false }
    }

    fn mover(&self) -> Player {
        self.mover
    }

    fn moves(&self) -> impl Iterator<Item = char> {
        ['g', 's'].into_iter().filter(|_| !self.is_over)
    }

    fn play(&mut self, mv: char) {
        *self = Self { steps: (self.steps + 1) % 4, mover: !self.mover, is_over: mv == 's' };
    }

    /// Whoever stops it on cell 2 gains, and anywhere else loses.
    fn outcome(&self) -> Outcome {
        Outcome::Margin(if self.steps == 2 { -7 } else { 50 })
    }

    fn code(mv: char) -> u16 {
        mv as u16
    }
}

impl Features for Ring {
    const INPUTS: usize = 4;

    fn inputs(&self, _: Player) -> impl Iterator<Item = u16> {
        std::iter::once(self.steps.into())
    }
}

impl fmt::Display for Ring {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.steps + 4 * u8::from(self.is_over))
    }
}

impl FromStr for Ring {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number: u8 = text.parse()?;
        Ok(Self {
            steps: number % 4,
            mover: [Player::First, Player::Second][usize::from(number % 2)],
            is_over: number > 3,
        })
    }
}
