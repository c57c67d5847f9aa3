//! The exact solver: null-window search over the moves that do not lose at once.
//!
//! Its values count from the end of the game, so that they mean the same at every ply: a win is
//! worth one more than the cells that it leaves empty, a loss the negative, and a draw 0.

mod node;
mod table;
mod zugzwang;

use arrayvec::ArrayVec;

use super::{ConnectFour, Drop, Geometry, book};
use crate::games::bits::{Bits, bit};
use crate::model::{Outcome, Random, Score, Stateless, Window};
use crate::runtime::{Meter, Stopped, cpu};
use crate::solver::{Endgame, Probed, Solver, SolverContext, Unproven};
use node::Node;
use table::{Bounds, Table};

/// With fewer empty cells than this, probing the table costs more than solving the position.
const TT_EMPTIES: i32 = 8;

/// Gives the solver its geometry. The standard board's is a constant, which the compiler folds into the search.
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

impl Solver for ConnectFour {
    fn has_book(&self) -> bool {
        self.geometry == Geometry::STANDARD
    }

    fn look_up(&self) -> Option<(Outcome, Drop)> {
        book::BUILT_IN.look_up(self)
    }

    fn endgame(&self) -> Option<Endgame> {
        let empties = self.empties();
        let nodes = (0.72 * f64::from(empties) - 4.0).exp2();
        Some(Endgame { plies: empties as usize, nodes, selectivity_levels: 0, first_nodes: nodes })
    }

    fn probe(&self, beta: Score, context: SolverContext<Stateless>) -> Result<Probed<Self>, Unproven> {
        let empties = self.empties() as i32;
        // A beta that is no mate score asks the same as the slowest win, or as a draw.
        let beta = match beta.plies_to_end() {
            Some(plies) if beta.is_win() => (empties + 1 - plies as i32).max(1),
            Some(plies) => (plies as i32 - empties - 1).min(0),
            None => i32::from(beta > Score::DRAW),
        };
        let (value, cell) = match self.geometry {
            Geometry::STANDARD => Search::new(Standard, context).root(self, beta)?,
            geometry => Search::new(geometry, context).root(self, beta)?,
        };
        let plies = (empties + 1 - value.abs()).max(0) as usize;
        let score = [Score::loss_at(plies), Score::DRAW, Score::win_at(plies)][(value.signum() + 1) as usize];
        Ok((score, (value >= beta).then_some(Drop(cell.trailing_zeros() as u8))))
    }

    /// Asks first whether the game is won or lost, and then for ever quicker ways to end it.
    fn next_probe(&self, bounds: Window, _: Score) -> Score {
        Score(1).clamp(bounds.alpha + 1, bounds.beta)
    }
}

struct Search<'a, S> {
    shape: S,
    table: Table<'a>,
    meter: Meter<'a>,
    /// Each cell's bonus in the move order, which grows with the number of fours that pass through it.
    centrality: [i32; 64],
}

impl<'a, S: Shape> Search<'a, S> {
    fn new(shape: S, context: SolverContext<'a, Stateless>) -> Self {
        let geometry = shape.geometry();
        let fours = |cells| geometry.fours(cells).iter().map(|fours| fours.count_ones() as i32).sum::<i32>();
        // Helper threads add noise to the move order, so that they run ahead into other subtrees.
        let (mut random, noise) = (Random::new(context.thread as u64), if context.thread == 0 { 1 } else { 12 });
        let all = fours(geometry.cells);
        let centrality =
            std::array::from_fn(|cell| 4 * (all - fours(geometry.cells & !bit(cell))) + random.below(noise) as i32);
        Self { shape, table: Table::new(context.memory, context.note_filled), meter: context.meter, centrality }
    }

    /// A bound on the value, and the cell that attains it if it reaches `beta`. Unlike the nodes
    /// below it, the root may have a win at once or only losing moves, and must name one.
    fn root(&mut self, position: &ConnectFour, beta: i32) -> Result<(i32, u64), Stopped> {
        let geometry = self.shape.geometry();
        let (own, filled, empties) = (position.own, position.filled, position.empties() as i32);
        let wins = geometry.threats(own, filled) & position.legal();
        if wins != 0 {
            return Ok((empties, wins));
        }
        let threats = geometry.threats(own ^ filled, filled);
        let mut node = Node::new(geometry, own, filled, threats, empties);
        if node.moves == 0 {
            let blocks = threats & position.legal();
            return Ok((1 - empties, if blocks == 0 { position.legal() } else { blocks }));
        }
        if empties <= 2 {
            return Ok((0, node.moves));
        }
        node.compute_key(geometry);
        let tt_column = self.table.probe(node.key).column;
        self.search_moves(&node, beta, tt_column)
    }

    fn search(&mut self, node: &Node, beta: i32) -> Result<i32, Stopped> {
        cpu::dispatch(
            #[inline(always)]
            || {
                self.meter.tick()?;
                if node.empties < TT_EMPTIES {
                    return Ok(self.search_moves(node, beta, None)?.0);
                }
                let bounds = self.table.probe(node.key);
                if let Some(value) = bounds.answer(beta) {
                    return Ok(value);
                }
                let nodes_before = self.meter.nodes();
                let (value, cell) = self.search_moves(node, beta, bounds.column)?;
                let learned = if value >= beta {
                    let geometry = self.shape.geometry();
                    Bounds {
                        lower: value,
                        column: Some(node.stored_column(geometry, geometry.column_of(cell))),
                        ..bounds
                    }
                } else {
                    Bounds { upper: value, ..bounds }
                };
                self.table.store(node.key, learned, self.meter.nodes() - nodes_before);
                Ok(value)
            },
        )
    }

    /// Examines every child before searching any, since the rules or the table may give a cut-off for free.
    #[inline(always)]
    fn search_moves(&mut self, node: &Node, beta: i32, tt_column: Option<u32>) -> Result<(i32, u64), Stopped> {
        let geometry = self.shape.geometry();
        let tt_cells = tt_column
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
                + if cell & tt_cells == 0 { 0 } else { 1 << 16 };
            match child.resolve(geometry, 1 - beta) {
                Ok(value) if -value >= beta => return Ok((-value, cell)),
                Ok(value) => best = best.max(-value),
                Err(open) => {
                    self.table.prefetch(open.key);
                    ranks[children.len()] = rank << 4 | children.len() as i32;
                    children.push((open, cell));
                }
            }
        }
        for (child, cell) in children.iter().filter(|(child, _)| child.empties >= TT_EMPTIES + 2) {
            let bounds = self.table.probe(child.key);
            let value = child.for_ancestor(node, if child.is_turn_of(node) { bounds.lower } else { bounds.upper });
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
