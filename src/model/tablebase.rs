//! Positions whose values were computed in advance.

use super::{Game, Score};

pub trait Tablebase<G: Game>: Send + Sync {
    /// The result with best play: 1, 0 or -1. Many threads probe this, at many nodes.
    fn result(&self, position: &G) -> Option<i32>;

    /// Each legal move with its [`Score::of_tablebase`]. Always playing a best one wins a won game.
    fn rank_moves(&self, position: &G) -> Option<Vec<(G::Move, Score)>>;

    /// Ranks the moves by their results alone, where the distances are missing. A best move keeps the result, but need
    /// not make progress.
    fn rank_moves_by_result(&self, _position: &G) -> Option<Vec<(G::Move, Score)>> {
        None
    }

    /// Does now what would otherwise hold up a search.
    fn warm_up(&self) {}
}
