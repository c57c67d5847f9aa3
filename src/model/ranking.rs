//! Ordering moves and lines.

use arrayvec::ArrayVec;

use super::MAX_MOVES;

/// Sorts up to [`MAX_MOVES`] items, the highest `rank` first, keeping equal ones in order.
///
/// The lists are short, so insertion is quick, needs no heap and asks for each rank once. The
/// library's sort, compiled anew for every game and caller, would also take most of the build time.
pub fn best_first<T>(items: &mut [T], rank: impl FnMut(&T) -> i32) {
    let mut ranks: ArrayVec<i32, MAX_MOVES> = items.iter().map(rank).collect();
    for next in 1..items.len() {
        let mut place = next;
        while place > 0 && ranks[place] > ranks[place - 1] {
            ranks.swap(place, place - 1);
            items.swap(place, place - 1);
            place -= 1;
        }
    }
}
