//! What a game tells a move model: the facts about each move that a person takes in at a glance.

use super::Game;

/// A game in which a model can learn which moves people consider.
pub trait Imitable: Game {
    /// The number of distinct inputs, which is the total size of the tables that [`Imitable::describe`] fills.
    const MOVE_INPUTS: usize;

    /// Describes the position, and then each of `moves` in turn.
    fn describe(&self, moves: &[Self::Move]) -> MoveInputs;

    /// The position as if it had been set up, with no moves before it.
    fn without_history(&self) -> Self;
}

/// The active inputs of a position and of each of its moves.
///
/// Inputs come in tables, and are numbered in the order in which the tables are filled. Each move must therefore fill
/// the same tables in the same order.
#[derive(Default)]
pub struct MoveInputs {
    active: Vec<u16>,
    /// Where each move's inputs start in `active`. The position's come first.
    starts: Vec<usize>,
    /// The first input of the next table.
    next_table: usize,
    /// The total size of the position's tables.
    position_tables: usize,
}

impl MoveInputs {
    /// Adds a table with these `sizes`, and activates its `cells`. An index past the end counts as the last one.
    #[inline]
    pub fn table<const N: usize>(&mut self, sizes: [usize; N], cells: impl IntoIterator<Item = [usize; N]>) {
        for cell in cells {
            let offset = sizes.iter().zip(cell).fold(0, |offset, (size, index)| offset * size + index.min(size - 1));
            self.active.push((self.next_table + offset) as u16);
        }
        self.next_table += sizes.iter().product::<usize>();
    }

    /// Ends the tables of the position, or of the previous move.
    pub fn start_move(&mut self) {
        if self.starts.is_empty() {
            self.position_tables = self.next_table;
        }
        self.starts.push(self.active.len());
        self.next_table = self.position_tables;
    }

    /// The total size of the tables so far.
    pub fn size(&self) -> usize {
        self.next_table
    }

    pub fn of_position(&self) -> &[u16] {
        &self.active[..self.starts.first().copied().unwrap_or(self.active.len())]
    }

    pub fn of_moves(&self) -> impl Iterator<Item = &[u16]> {
        let ends = self.starts.iter().copied().skip(1).chain([self.active.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.active[start..end])
    }
}
