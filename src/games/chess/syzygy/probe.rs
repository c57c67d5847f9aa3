//! Translates positions for the `pyrrhic-rs` prober, and its answers for the search.

use parking_lot::RwLock;
use pyrrhic_rs::{Color, DtzProbeValue, DtzResult, EngineAdapter, Piece, TableBases, WdlProbeResult};

use super::{Folders, SyzygyError};
use crate::games::chess::bitboard::{Bitboard, Square};
use crate::games::chess::piece::{ChessMove, Role};
use crate::games::chess::{Chess, FIFTY_MOVES, attacks};
use crate::model::{Game, Player, Score, Tablebase};

#[derive(Clone)]
struct Attacks;

impl EngineAdapter for Attacks {
    fn pawn_attacks(color: Color, square: u64) -> u64 {
        attacks::pawns(Player::BOTH[usize::from(color != Color::White)], Square(square as usize).bit()).0
    }

    fn knight_attacks(square: u64) -> u64 {
        attacks::knight(Square(square as usize)).0
    }

    fn bishop_attacks(square: u64, occupied: u64) -> u64 {
        attacks::bishop(Square(square as usize), Bitboard(occupied)).0
    }

    fn rook_attacks(square: u64, occupied: u64) -> u64 {
        attacks::rook(Square(square as usize), Bitboard(occupied)).0
    }

    fn queen_attacks(square: u64, occupied: u64) -> u64 {
        Self::bishop_attacks(square, occupied) | Self::rook_attacks(square, occupied)
    }

    fn king_attacks(square: u64) -> u64 {
        attacks::king(Square(square as usize)).0
    }
}

pub struct Syzygy {
    /// A probe for distances is not thread-safe, so it takes the lock for writing.
    tables: RwLock<TableBases<Attacks>>,
    folders: Folders,
}

impl Syzygy {
    pub fn open(folders: Folders) -> Result<Self, SyzygyError> {
        let in_use = |_| SyzygyError::Unavailable("another engine in this process is using other tablebases");
        Ok(Self { tables: RwLock::new(TableBases::new(&folders.list).map_err(in_use)?), folders })
    }

    fn has_distances(&self, position: &Chess) -> bool {
        let [white, black] = Player::BOTH.map(|side| {
            let letters = |role: Role| role.letter().to_string().repeat(position.pieces(side, role).len() as usize);
            Role::ALL.into_iter().rev().map(letters).collect::<String>().to_ascii_uppercase()
        });
        let names = [format!("{white}v{black}"), format!("{black}v{white}")];
        names.iter().any(|name| self.folders.with_distances.contains(name))
    }

    /// The prober's arguments: the two sides' bitboards, the roles' bitboards from pawns to kings, the en passant
    /// square, and whether White is to move. Returns `None` if the tables cannot hold the position.
    fn describe(&self, position: &Chess) -> Option<([u64; 2], [u64; 6], u32, bool)> {
        (position.castling.is_empty() && position.occupied().len() as usize <= self.folders.most_pieces).then(|| {
            let roles = Role::ALL.map(|role| position.all(role).0);
            let en_passant = position.en_passant.unwrap_or(0).into();
            (Player::BOTH.map(|side| position.side(side).0), roles, en_passant, position.mover == Player::First)
        })
    }
}

/// A win that the fifty-move rule would void is a draw.
fn result_of(wdl: WdlProbeResult) -> i32 {
    i32::from(wdl == WdlProbeResult::Win) - i32::from(wdl == WdlProbeResult::Loss)
}

fn score_of(found: DtzResult) -> Score {
    match found.wdl {
        // The opponent may yet go wrong, or forget to claim.
        WdlProbeResult::CursedWin => Score(1),
        WdlProbeResult::BlessedLoss => Score(-1),
        wdl => Score::of_tablebase(result_of(wdl), found.dtz.into()),
    }
}

fn is_for_move(found: &DtzResult, mv: ChessMove) -> bool {
    (Square(found.from_square.into()), Square(found.to_square.into())) == (mv.from(), mv.to())
        && mv.promotion().map_or(Piece::Pawn as usize, Role::index) == found.promotion as usize
}

impl Tablebase<Chess> for Syzygy {
    fn result(&self, position: &Chess) -> Option<i32> {
        // The table assumes that all fifty moves are left.
        if position.halfmove_clock != 0 {
            return None;
        }
        let ([white, black], [p, n, b, r, q, k], en_passant, is_white) = self.describe(position)?;
        self.tables.read().probe_wdl(white, black, k, q, r, b, n, p, en_passant, is_white).ok().map(result_of)
    }

    /// Ranks the moves by the distance to zeroing (DTZ), which counts the plies to the next capture or pawn move.
    fn rank_moves(&self, position: &Chess) -> Option<Vec<(ChessMove, Score)>> {
        let ([white, black], [p, n, b, r, q, k], en_passant, is_white) = self.describe(position)?;
        // Asked for distances that are missing, the prober would forget the ending's results too.
        if !self.has_distances(position) {
            return None;
        }
        // Past fifty moves nobody has claimed the draw, so play goes on as if there were no rule.
        let clock = if position.plies_to_draw() == 0 { 0 } else { position.halfmove_clock.into() };
        let probed =
            self.tables.write().probe_root(white, black, k, q, r, b, n, p, clock, en_passant, is_white).ok()?;
        let rank = |mv| {
            probed.moves.iter().find_map(|value| match value {
                DtzProbeValue::DtzResult(found) if is_for_move(found, mv) => Some((mv, score_of(*found))),
                _ => None,
            })
        };
        position.moves().into_iter().map(rank).collect()
    }

    /// Without distances, a capture or a pawn move is the only progress that can be recognised.
    fn rank_moves_by_result(&self, position: &Chess) -> Option<Vec<(ChessMove, Score)>> {
        self.describe(position)?;
        let rank = |mv| {
            let child = position.after(mv);
            let result = match child.outcome() {
                Some(outcome) => outcome.sign(),
                None if child.lacks_mating_material() => 0,
                None => self.result(&child.with_counters_reset())?,
            };
            let is_progress = child.halfmove_clock == 0 || child.outcome().is_some();
            Some((mv, Score::of_tablebase(-result, if is_progress { 1 } else { FIFTY_MOVES.into() })))
        };
        position.moves().into_iter().map(rank).collect()
    }
}
