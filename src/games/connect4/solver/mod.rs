//! The exact solver: null-window search over the moves that do not lose at once.
//!
//! Its values count from the end of the game, so that they mean the same at every ply: a win is
//! worth one more than the cells that it leaves empty, a loss the negative, and a draw 0.

mod memory;
mod node;
mod zugzwang;

use arrayvec::ArrayVec;

use super::{ConnectFour, Drop, Geometry};
use crate::games::bits::{Bits, bit};
use crate::model::{Random, Score};
use crate::runtime::{Meter, Stopped, cpu};
use crate::solver::{Probed, SolverContext};
use memory::{Known, Memory};
use node::Node;

/// Nearer the end than this, looking a position up costs more than solving it.
const REMEMBERED_EMPTIES: i32 = 8;

/// Where the solver gets its geometry: from a constant, or from a value.
trait Shape: Copy {
    fn geometry(self) -> Geometry;
}

#[derive(Clone, Copy)]
struct Standard;

impl Shape for Standard {
    #[inline(always)]
    fn geometry(self) -> Geometry {
        Geometry::STANDARD
    }
}

impl Shape for Geometry {
    #[inline(always)]
    fn geometry(self) -> Geometry {
        self
    }
}

pub fn probe<E>(
    position: &ConnectFour,
    beta: Score,
    context: SolverContext<E>,
) -> Result<Probed<ConnectFour>, Stopped> {
    let empties = position.empties() as i32;
    // A score between the decisive ones asks the same as the slowest win, or as a draw.
    let beta = match beta.plies_to_end() {
        Some(plies) if beta.is_win() => (empties + 1 - plies as i32).max(1),
        Some(plies) => (plies as i32 - empties - 1).min(0),
        None => i32::from(beta > Score::DRAW),
    };
    let (value, cell) = match position.geometry {
        Geometry::STANDARD => Solver::new(Standard, context).root(position, beta)?,
        geometry => Solver::new(geometry, context).root(position, beta)?,
    };
    let plies = (empties + 1 - value.abs()).max(0) as usize;
    let score = [Score::loss_at(plies), Score::DRAW, Score::win_at(plies)][(value.signum() + 1) as usize];
    Ok((score, (value >= beta).then_some(Drop(cell.trailing_zeros() as u8))))
}

struct Solver<'a, S> {
    shape: S,
    memory: Memory<'a>,
    meter: Meter<'a>,
    /// By cell: the fours that pass through it.
    centrality: [i32; 64],
}

impl<'a, S: Shape> Solver<'a, S> {
    fn new<E>(shape: S, context: SolverContext<'a, E>) -> Self {
        let geometry = shape.geometry();
        let fours = |cells| geometry.fours(cells).iter().map(|fours| fours.count_ones() as i32).sum::<i32>();
        // Helpers see the cells a little differently, so that they run ahead into other subtrees.
        let (mut random, noise) = (Random::new(context.thread as u64), if context.thread == 0 { 1 } else { 12 });
        let all = fours(geometry.cells);
        let centrality =
            std::array::from_fn(|cell| 4 * (all - fours(geometry.cells & !bit(cell))) + random.below(noise) as i32);
        Self { shape, memory: Memory::new(context.memory, context.note_filled), meter: context.meter, centrality }
    }

    /// A bound on the value, and the cell that attains it if it reaches `beta`. Unlike the nodes
    /// below it, the root may have a win at once or only losing moves, and must name one.
    fn root(&mut self, position: &ConnectFour, beta: i32) -> Result<(i32, u64), Stopped> {
        let geometry = self.shape.geometry();
        let (own, filled, empties) = (position.own, position.filled, position.empties() as i32);
        let wins = geometry.threats(own, filled) & position.open();
        if wins != 0 {
            return Ok((empties, wins));
        }
        let threats = geometry.threats(own ^ filled, filled);
        let mut node = Node::new(geometry, own, filled, threats, empties);
        if node.moves == 0 {
            let blocks = threats & position.open();
            return Ok((1 - empties, if blocks == 0 { position.open() } else { blocks }));
        }
        if empties <= 2 {
            return Ok((0, node.moves));
        }
        node.identify(geometry);
        let hint = self.memory.recall(node.key).column;
        self.search_moves(&node, beta, hint)
    }

    fn search(&mut self, node: &Node, beta: i32) -> Result<i32, Stopped> {
        cpu::dispatch(
            #[inline(always)]
            || {
                self.meter.tick()?;
                if node.empties < REMEMBERED_EMPTIES {
                    return Ok(self.search_moves(node, beta, None)?.0);
                }
                let known = self.memory.recall(node.key);
                if let Some(value) = known.answer(beta) {
                    return Ok(value);
                }
                let nodes_before = self.meter.nodes();
                let (value, cell) = self.search_moves(node, beta, known.column)?;
                let learned = if value >= beta {
                    Known {
                        lower: value,
                        column: Some(node.stored_column(self.shape.geometry(), self.shape.geometry().column_of(cell))),
                        ..known
                    }
                } else {
                    Known { upper: value, ..known }
                };
                self.memory.store(node.key, learned, self.meter.nodes() - nodes_before);
                Ok(value)
            },
        )
    }

    /// Looks at every child before searching any, since rules or memory may settle one for free.
    #[inline(always)]
    fn search_moves(&mut self, node: &Node, beta: i32, hint: Option<u32>) -> Result<(i32, u64), Stopped> {
        let geometry = self.shape.geometry();
        let hinted = hint
            .filter(|&column| column < geometry.width)
            .map_or(0, |column| geometry.column(node.stored_column(geometry, column)));
        let mut best = -node.empties;
        let mut children = ArrayVec::<(Node, u64), 9>::new();
        let mut ranks = [i32::MIN; 9];
        for square in Bits(node.moves) {
            let cell = bit(square);
            let child = node.after(geometry, cell);
            let rank = node.move_score(geometry, &child)
                + self.centrality[square % 64]
                + if cell & hinted == 0 { 0 } else { 1 << 16 };
            match child.resolve(geometry, 1 - beta) {
                Ok(value) if -value >= beta => return Ok((-value, cell)),
                Ok(value) => best = best.max(-value),
                Err(open) => {
                    self.memory.prefetch(open.key);
                    ranks[children.len()] = rank << 4 | children.len() as i32;
                    children.push((open, cell));
                }
            }
        }
        for (child, cell) in children.iter().filter(|(child, _)| child.empties >= REMEMBERED_EMPTIES + 2) {
            let known = self.memory.recall(child.key);
            let value = child.for_ancestor(node, if child.is_turn_of(node) { known.lower } else { known.upper });
            if value >= beta {
                return Ok((value, *cell));
            }
        }
        let ranks = &mut ranks[..children.len()];
        while let Some(rank) = ranks.iter().copied().max().filter(|&rank| rank != i32::MIN) {
            let index = (rank & 15) as usize;
            ranks[index] = i32::MIN;
            let (child, cell) = &children[index];
            let value =
                child.for_ancestor(node, self.search(child, if child.is_turn_of(node) { beta } else { 1 - beta })?);
            if value >= beta {
                return Ok((value, *cell));
            }
            best = best.max(value);
        }
        Ok((best, 0))
    }
}
