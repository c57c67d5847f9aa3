//! Which moves to try first, and where the history tables keep what they learn of them.

use super::{Move, Quiescence};

/// Slots in the history tables.
pub const SLOTS: usize = 768;
/// Kinds of noisy move that the history tables tell apart.
pub const VICTIMS: usize = 8;

/// What the opponent threatens and where the mover could, in a form that only the game reads.
pub type Threats = [[u64; 4]; 2];
/// Ways for a move to leave or enter a threat that the history tables tell apart.
pub const EXPOSURES: usize = 4;

/// The defaults leave the order to the history tables.
pub trait MoveOrder: Quiescence {
    /// A quick static rank of a move: the higher, the sooner it is tried.
    fn move_score(&self, _mv: Self::Move) -> i32 {
        0
    }

    /// The kind of thing that a noisy move takes, below [`VICTIMS`].
    fn victim(&self, _mv: Self::Move) -> usize {
        0
    }

    /// The key that a move usually leads to, if that is much quicker to find than to play it.
    fn likely_key(&self, _mv: Self::Move) -> Option<u64> {
        None
    }

    fn threats(&self) -> Threats {
        Threats::default()
    }

    /// How a quiet move stands to the threats, below [`EXPOSURES`].
    fn exposure(&self, _mv: Self::Move, _threats: &Threats) -> usize {
        0
    }

    /// Whether a quiet move forces an answer, as a check does. No static score can judge it.
    fn is_forcing(&self, _mv: Self::Move, _threats: &Threats) -> bool {
        false
    }

    /// What a quiet move adds to its score by fleeing or making a threat, or loses by meeting one.
    fn threat_score(&self, _mv: Self::Move, _threats: &Threats) -> i32 {
        0
    }

    /// Where the history tables keep a move, below [`SLOTS`]. Like moves should share a slot.
    fn slot(&self, mv: Self::Move) -> usize {
        usize::from(mv.code()) % (SLOTS / 2) * 2 + self.mover().index()
    }
}
