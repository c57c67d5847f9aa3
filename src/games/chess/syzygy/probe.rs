//! Answers the search's questions. A table leaves out whatever a look at the captures reveals, so each probe is a small search.

use std::collections::HashMap;

use arrayvec::ArrayVec;

use super::material::Material;
use super::table::{Entry, Kind, Table, WIN, Wdl};
use crate::games::chess::piece::ChessMove;
use crate::games::chess::{Chess, FIFTY_MOVES};
use crate::model::{Game, Outcome, Score, Tablebase};

/// No position of seven pieces has this many captures.
const MOST_CAPTURES: usize = 64;

pub struct Syzygy {
    /// Each table is found by its normalised material.
    tables: HashMap<(Material, Kind), Table>,
    most_pieces: usize,
}

/// The distance to zeroing (DTZ) of a position whose best move zeroes the halfmove clock.
///
/// A distance counts the plies up to and including the next capture, pawn move or mate. It is negative for a loss and zero
/// for a draw, and it is above 100 if the fifty-move rule will save the loser.
fn zeroing_distance(result: Wdl) -> i32 {
    result.signum() * if result.abs() == WIN { 1 } else { 1 + i32::from(FIFTY_MOVES) }
}

impl Syzygy {
    pub fn new(tables: HashMap<(Material, Kind), Table>) -> Self {
        Self { most_pieces: tables.keys().map(|(material, _)| material.pieces()).max().unwrap_or(0), tables }
    }

    fn may_hold(&self, position: &Chess) -> bool {
        position.castling.is_empty() && position.occupied().len() as usize <= self.most_pieces
    }

    fn entry(&self, position: &Chess, kind: Kind) -> Option<Entry<'_>> {
        let material = Material::of(position);
        Some(self.tables.get(&(material.normalised(), kind))?.entry(position, material))
    }

    /// An alpha-beta search of the captures, which gives a bound if the result is not between `alpha` and `beta`.
    fn search(&self, position: &Chess, mut alpha: Wdl, beta: Wdl) -> Option<Wdl> {
        if position.lacks_mating_material() {
            return Some(0);
        }
        let mut captures = ArrayVec::<_, MOST_CAPTURES>::new();
        position.generate::<true, false>(&mut |mv| captures.extend(position.captured_role(mv).map(|_| mv)));
        for &capture in &captures {
            alpha = alpha.max(-self.search(&position.after(capture), -beta, -alpha)?);
            if alpha >= beta {
                return Some(alpha);
            }
        }
        // The table knows nothing of en passant, so it would see a stalemate where that capture is forced.
        if position.en_passant.is_some() && position.count_moves() == captures.len() {
            return Some(alpha);
        }
        Some(alpha.max(self.entry(position, Kind::Results)?.result()?))
    }

    fn wdl(&self, position: &Chess) -> Option<Wdl> {
        self.search(position, -WIN, WIN)
    }

    fn distance(&self, position: &Chess) -> Option<i32> {
        let result = self.wdl(position)?;
        if result == 0 {
            return Some(0);
        }
        let children = || position.moves().into_iter().map(|mv| position.after(mv));
        // The table has no distance for a position that is won by a zeroing move.
        for child in children().filter(|child| result > 0 && child.halfmove_clock == 0) {
            if -self.wdl(&child)? == result {
                return Some(zeroing_distance(result));
            }
        }
        let entry = self.entry(position, Kind::Distances)?;
        if entry.is_held && (result > 0 || position.en_passant.is_none()) {
            return Some(zeroing_distance(result) + result.signum() * entry.plies_before_zeroing(result)?);
        }
        // The least distance is both the winner's shortest way and the loser's longest.
        let distances = children().map(|child| self.distance_through(&child)).collect::<Option<Vec<_>>>()?;
        distances.into_iter().filter(|distance| distance.signum() == result.signum()).min()
    }

    /// The distance for the side whose move has led to `child`.
    fn distance_through(&self, child: &Chess) -> Option<i32> {
        if child.outcome() == Some(Outcome::Loss) {
            Some(zeroing_distance(WIN))
        } else if child.halfmove_clock == 0 {
            Some(zeroing_distance(-self.wdl(child)?))
        } else {
            self.distance(child).map(|distance| -distance - distance.signum())
        }
    }
}

impl Tablebase<Chess> for Syzygy {
    fn result(&self, position: &Chess) -> Option<i32> {
        // The table assumes that all fifty moves are left. A win that their rule would void is a draw.
        (position.halfmove_clock == 0 && self.may_hold(position)).then(|| Some(self.wdl(position)? / WIN))?
    }

    fn rank_moves(&self, position: &Chess) -> Option<Vec<(ChessMove, Score)>> {
        self.may_hold(position).then_some(())?;
        // Past fifty moves nobody has claimed the draw, so play goes on as if the count began anew.
        let plies_left = Some(position.plies_to_draw()).filter(|&plies| plies > 0).unwrap_or(FIFTY_MOVES.into());
        let rank = |mv| {
            let distance = self.distance_through(&position.after(mv))?;
            let (sign, plies) = (distance.signum(), distance.unsigned_abs() as usize);
            // A win that comes too late is still worth a little: the opponent may go wrong, or forget to claim.
            Some((mv, if plies <= plies_left { Score::of_tablebase(sign, plies) } else { Score(sign) }))
        };
        position.moves().into_iter().map(rank).collect()
    }

    /// Without distances, a capture or a pawn move is the only progress that can be recognised.
    fn rank_moves_by_result(&self, position: &Chess) -> Option<Vec<(ChessMove, Score)>> {
        self.may_hold(position).then_some(())?;
        let rank = |mv| {
            let child = position.after(mv);
            let result = match child.outcome() {
                Some(outcome) => outcome.sign(),
                None => self.result(&child.with_counters_reset())?,
            };
            let is_progress = child.halfmove_clock == 0 || child.outcome().is_some();
            Some((mv, Score::of_tablebase(-result, if is_progress { 1 } else { FIFTY_MOVES.into() })))
        };
        position.moves().into_iter().map(rank).collect()
    }
}
