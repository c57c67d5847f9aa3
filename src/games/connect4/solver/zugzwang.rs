//! What the opponent can secure by always answering in the same column.
//!
//! These are Victor Allis's rules claimeven and baseinverse, and his odd threat, from "A
//! Knowledge-Based Approach of Connect-Four", 1988.

use super::node::Node;
use crate::games::bits::has_several;
use crate::games::connect4::Geometry;

/// A bound below `beta` on the mover's value, if the opponent's follow-up strategy gives one. The mover must
/// have a choice of moves, so that none of the opponent's threats is playable.
#[inline(always)]
pub fn upper_bound(geometry: Geometry, node: &Node, beta: i32) -> Option<i32> {
    let (empty, theirs) = (geometry.cells & !node.filled, node.own ^ node.filled);
    // In a column with an even number of empty cells, the follower gets the rows like the top one.
    let followers_rows = geometry.rows_like_top();
    let mut odd_bases = geometry.playable(node.filled) & followers_rows;
    let mut followers = empty & followers_rows;
    if node.empties % 2 == 1 {
        // One odd column is left over. The follower needs a threat in it, so that it never fills.
        let threats = node.threats & geometry.and_above(odd_bases) & !followers_rows;
        if threats == 0 {
            return None;
        }
        let column = geometry.column(geometry.column_of(threats));
        odd_bases &= !column;
        followers ^= empty & column;
    }
    // The other odd columns pair up: whichever base the mover takes, the follower takes another.
    followers &= !odd_bases;
    let reachable = node.own | empty & !followers & !geometry.and_above(node.threats & followers);
    let first_base = odd_bases & odd_bases.wrapping_neg();
    let can_win = if odd_bases == 0 || has_several(odd_bases ^ first_base) {
        geometry.has_four(reachable)
    } else {
        geometry.has_four(reachable ^ first_base) || geometry.has_four(reachable ^ odd_bases ^ first_base)
    };
    if can_win {
        return None;
    }
    // A four that needs no cell above some row is made while those above it are still empty.
    let (mut upper, mut rows) = (0, geometry.cells);
    while geometry.has_four(theirs | followers & rows) {
        upper -= 1;
        rows &= rows >> 1;
    }
    (upper < beta).then_some(upper)
}
