//! The key and the move encoding of Polyglot's opening books, which are those of every chess book here.

use super::Chess;
use super::bitboard::{Bitboard, Square};
use super::piece::{ChessMove, Role};
use crate::model::{Notation, Player, Style};

/// The format's 781 Zobrist keys, as big-endian words. They are the array `Random64` of "Polyglot book format", Michel
/// Van den Bergh's specification. The keys of the pieces come first.
const KEYS: &[u8; 781 * 8] = include_bytes!("polyglot.keys");
const CASTLING_KEYS: usize = 768;
const EN_PASSANT_KEYS: usize = 772;
const WHITE_TO_MOVE_KEY: usize = 780;

pub fn key(position: &Chess) -> u64 {
    let mut key = 0;
    let mut toggle = |index: usize| key ^= u64::from_be_bytes(KEYS.as_chunks().0[index]);
    for side in Player::BOTH {
        for role in Role::ALL {
            let kind = 2 * role.index() + usize::from(side == Player::First);
            position.pieces(side, role).squares().for_each(|square| toggle(64 * kind + square.index()));
        }
        for rook in (position.castling & position.side(side)).squares() {
            toggle(CASTLING_KEYS + 2 * side.index() + usize::from(rook < position.king(side)));
        }
    }
    // A pawn beside the one that has just advanced is enough, even if it is pinned.
    if let Some(pawn) = position.skipped.map(|square| Square(square.into()).en_passant_partner()) {
        let neighbours = position.pieces(position.mover, Role::Pawn) & Bitboard::rank(Player::First, pawn.rank());
        if neighbours.squares().any(|square| square.distance(pawn) == 1) {
            toggle(EN_PASSANT_KEYS + pawn.file());
        }
    }
    if position.mover == Player::First {
        toggle(WHITE_TO_MOVE_KEY);
    }
    key
}

/// From the low bits up, a code holds the destination, the origin and the promotion. The king castles onto its rook.
pub fn encode(mv: ChessMove) -> u16 {
    (mv.to().index() | mv.from().index() << 6 | mv.promotion().map_or(0, Role::index) << 12) as u16
}

/// Some books give castling as the king's move, so the code is read as a move of the protocol, which takes both.
pub fn decode(position: &Chess, code: u16) -> Option<ChessMove> {
    let [to, from] = [code, code >> 6].map(|bits| Square(usize::from(bits) % 64).name());
    let promotion = ["", "n", "b", "r", "q"].get(usize::from(code >> 12))?;
    position.parse_move(&format!("{from}{to}{promotion}"), Style::PLAIN).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Game;

    #[test]
    fn the_keys_are_the_test_values_of_the_specification() {
        for (moves, expected) in [
            ("", 0x463b_9618_1691_fc9c),
            ("e2e4", 0x823c_9b50_fd11_4196),
            ("e2e4 d7d5", 0x0756_b944_61c5_0fb0),
            ("e2e4 d7d5 e4e5", 0x662f_afb9_65db_29d4),
            ("e2e4 d7d5 e4e5 f7f5", 0x22a4_8b5a_8e47_ff78),
            ("e2e4 d7d5 e4e5 f7f5 e1e2", 0x652a_607c_a3f2_42c1),
            ("e2e4 d7d5 e4e5 f7f5 e1e2 e8f7", 0x00fd_d303_c946_bdd9),
            ("a2a4 b7b5 h2h4 b5b4 c2c4", 0x3c81_23ea_7b06_7637),
            ("a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3", 0x5c3f_9b82_9b27_9560),
        ] {
            let play = |position: Chess, word| position.after(position.parse_move(word, Style::PLAIN).unwrap());
            assert_eq!(key(&moves.split_whitespace().fold(Chess::start(0), play)), expected, "{moves}");
        }
    }

    #[test]
    fn a_pinned_pawn_counts_for_en_passant() {
        let with = |square| Chess::parse(&format!("8/8/8/K2pP2r/8/8/8/7k w - {square}"), Style::PLAIN).unwrap();
        assert_eq!(with("d6").key(), with("-").key());
        assert_eq!(key(&with("d6")) ^ key(&with("-")), u64::from_be_bytes(KEYS.as_chunks().0[EN_PASSANT_KEYS + 3]));
    }
}
