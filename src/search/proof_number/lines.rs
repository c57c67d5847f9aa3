//! From answers to a value, and to a line that shows it.

use super::numbers::{Child, Numbers};
use super::{Search, opposite};
use crate::model::{Depth, Score, Tactics};
use crate::search::Line;
use crate::solver::Unproven;

/// Where a settled node's main line goes on: the quickest yes, or the longest no.
fn main_child<M>(children: &[Child<M>]) -> Result<usize, Unproven> {
    let numbers = Numbers::of_parent(children);
    let is_next = |child: &Child<M>| {
        child.numbers.plies + 1 == numbers.plies && (numbers.proof != 0 || child.numbers.disproof == 0)
    };
    children.iter().position(is_next).ok_or(Unproven::ProofLost)
}

impl<G: Tactics> Search<'_, G> {
    /// The best of the root `moves`, by bisection: a win is 1 and a loss -1, and a margin itself.
    pub fn solve(&mut self, moves: &[G::Move]) -> Result<Line<G::Move>, Unproven> {
        let most = if G::ENDS_IN_MARGIN { Score::MAX_ESTIMATE.0 } else { 1 };
        let (mut lower, mut upper) = (-most, most);
        while lower < upper {
            let goal = if (lower, upper) == (-most, most) { 1 } else { lower + (upper - lower + 1) / 2 };
            let children = self.prove(self.task.root, moves, goal, 0)?;
            if Numbers::of_parent(&children).proof == 0 { lower = goal } else { upper = goal - 1 }
        }
        if lower == 0 && self.has_met_horizon {
            return Err(Unproven::Horizon);
        }
        let root = self.task.root;
        let (score, line) = if most == 1 && lower != 0 {
            let line = self.mate_line(root, moves, lower.max(0), 0)?;
            (if lower > 0 { Score::win_at(line.len()) } else { Score::loss_at(line.len()) }, line)
        } else {
            (Score(lower), self.value_line(moves, lower + i32::from(lower == -most))?)
        };
        Ok(Line::proven(line.len() as Depth, score, line))
    }

    /// A line along which both sides attain the value, which is `goal` for the mover.
    fn value_line(&mut self, moves: &[G::Move], mut goal: i32) -> Result<Vec<G::Move>, Unproven> {
        let (mut position, mut moves, mut line) = (self.task.root.clone(), moves.to_vec(), Vec::new());
        while line.is_empty() || self.outcome(&position, line.len()).is_none() {
            let children = self.prove(&position, &moves, goal, line.len())?;
            let mv = children[main_child(&children)?].mv;
            line.push(mv);
            self.path.advance(&mut position, mv);
            moves = self.path.relevant_moves(&position).to_vec();
            goal = -goal;
        }
        self.path = self.task.path.clone();
        Ok(line)
    }

    /// A line to the end of a won or lost game, which no defence can outlast.
    ///
    /// The lengths in the table are only upper bounds: a quicker win may have been proved since, and
    /// a lost entry is proved anew. So a defence whose line falls short gives way to the next longest.
    pub fn mate_line(
        &mut self,
        position: &G,
        moves: &[G::Move],
        goal: i32,
        ply: usize,
    ) -> Result<Vec<G::Move>, Unproven> {
        let mut children = self.prove(position, moves, goal, ply)?;
        let mut lines = vec![None; children.len()];
        loop {
            let (index, numbers) = (main_child(&children)?, Numbers::of_parent(&children));
            if (numbers.proof == 0) != (goal > 0) {
                return Err(Unproven::ProofLost);
            }
            let (mv, child) = (children[index].mv, position.after(children[index].mv));
            let line = match lines[index].take() {
                Some(line) => line,
                None => {
                    self.path.push(position);
                    let line = match self.outcome(&child, ply + 1) {
                        Some(_) => Vec::new(),
                        None => self.mate_line(&child, &self.path.relevant_moves(&child), opposite(goal), ply + 1)?,
                    };
                    self.path.pop();
                    line
                }
            };
            children[index].numbers.plies = line.len() as u16;
            let plies = line.len() as u16 + 1;
            if numbers.proof == 0 || Numbers::of_parent(&children).plies == plies {
                // The root's moves may not be all that it has.
                if ply > 0 {
                    self.table.store(
                        self.question(self.key(position, goal, ply), goal, ply),
                        Numbers { plies, ..numbers },
                        1,
                    );
                }
                return Ok([mv].into_iter().chain(line).collect());
            }
            lines[index] = Some(line);
        }
    }
}
