//! Light-Up by conflict-driven clause learning (CDCL: Marques-Silva and Sakallah, 1996). A step of the search is
//! a decision about one cell, with all that it propagates.
//!
//! Plain backtracking would refute a bad corner once for every way of filling the rest of the grid. So each
//! conflict is traced to the literals that caused it, and a learned clause rules out that combination.

use std::sync::Arc;

use super::layout::{Lamp, Layout};
use super::order::DecisionOrder;
use super::propagation::{Conflict, Literal, Propagator, Reason};
use crate::model::presentation::{Palette, Sketch, Tile};
use crate::model::{Full, PuzzleState, PuzzleStatus};

/// The memory that one cell takes in all the per-cell lists together.
const BYTES_PER_CELL: usize = 52;
/// The first allowance for learned clauses, since more would slow propagation down. It grows as the search goes on.
const FIRST_CLAUSE_BYTES: usize = 1 << 18;
const MOST_CLAUSE_BYTES: usize = 1 << 30;
const LEAST_LEARNING_ROOM: usize = 1 << 10;
/// Early decisions were made in ignorance, so the search restarts after this many conflicts. On a large grid it
/// waits for as many conflicts as there are decisions to make again.
const RESTART_INTERVAL: usize = 256;
/// How many cells are set up, and how many literals are propagated, between two checks of the clock.
const CELLS_PER_BATCH: usize = 4096;
const LITERALS_PER_BATCH: usize = 256;

/// Setting up passes over the cells several times.
#[derive(Clone, Copy)]
enum Pass {
    /// Finds the runs of white cells.
    Runs,
    /// Applies each cell's own rule.
    Rules,
    /// Fills the decision order. Cells beside numbers end up first, since once the numbers are met, most of the
    /// remaining cells can be lit in any way.
    Order { is_by_number: bool },
}

pub struct Cdcl {
    /// The pass under way, and the cells that it has seen.
    set_up: Option<(Pass, usize)>,
    known: Propagator,
    order: DecisionOrder,
    /// Whether each cell last held a lamp. Deciding the same again (phase saving) restores the parts that were
    /// not at fault.
    saved_phases: Vec<bool>,
    /// The lamps that were already on the board. They are the first literals of the trail.
    given: Vec<usize>,
    conflict: Option<Conflict>,
    /// The literal that the newest clause asserts once the search has backjumped.
    asserted: Option<(Literal, Reason)>,
    is_seen: Vec<bool>,
    /// The conflicts and solutions since the last restart.
    conflicts: usize,
    clause_allowance: usize,
    clause_room: usize,
}

impl Cdcl {
    pub fn new(layout: &Arc<Layout>, given: &[usize], bytes: usize) -> Result<Self, Full> {
        let cells = layout.squares.len();
        let spare = bytes.checked_sub(cells * BYTES_PER_CELL).ok_or(Full)?;
        Ok(Self {
            set_up: Some((Pass::Runs, 0)),
            known: Propagator::new(layout),
            order: DecisionOrder::new(cells),
            saved_phases: vec![true; cells],
            given: given.to_vec(),
            conflict: None,
            asserted: None,
            is_seen: vec![false; cells],
            conflicts: 0,
            clause_allowance: 0,
            clause_room: spare,
        })
    }

    /// Does one batch of setting up or of propagation. Returns whether the work is finished.
    fn work(&mut self) -> Result<bool, Conflict> {
        if let Some((literal, reason)) = self.asserted.take() {
            self.known.assign(literal, reason)?;
        }
        let Some((pass, seen)) = self.set_up else { return self.known.propagate(LITERALS_PER_BATCH) };
        // Propagation comes first, because the cells that it assigns need no place in the decision order.
        if matches!(pass, Pass::Order { .. }) && !self.known.propagate(LITERALS_PER_BATCH)? {
            return Ok(false);
        }
        let cells = self.known.layout.squares.len();
        let end = cells.min(seen + CELLS_PER_BATCH);
        for count in seen..end {
            match pass {
                Pass::Runs => {
                    self.known.add_cell();
                    self.order.add_cell();
                }
                Pass::Rules => self.known.check(count)?,
                Pass::Order { is_by_number } => self.add_to_order(cells - 1 - count, is_by_number),
            }
        }
        self.set_up = if end < cells { Some((pass, end)) } else { self.finish_pass(pass)?.map(|next| (next, 0)) };
        Ok(false)
    }

    fn add_to_order(&mut self, cell: usize, is_by_number: bool) {
        let layout = &self.known.layout;
        let is_number = |wall| layout.number(wall).is_some();
        if self.known.lamps[cell].is_none() && layout.beside(cell).into_iter().any(is_number) == is_by_number {
            self.order.promote(cell);
            self.order.reopen(cell);
        }
    }

    /// Ends a pass, and returns the next.
    fn finish_pass(&mut self, pass: Pass) -> Result<Option<Pass>, Conflict> {
        Ok(match pass {
            Pass::Runs => {
                self.clause_room = (self.clause_room.saturating_sub(self.known.run_bytes()) / 2).min(MOST_CLAUSE_BYTES);
                self.clause_allowance = FIRST_CLAUSE_BYTES.min(self.clause_room);
                for &cell in &self.given {
                    self.known.assign(Literal::new(cell, true), Reason::Decision)?;
                }
                Some(Pass::Rules)
            }
            Pass::Rules => Some(Pass::Order { is_by_number: false }),
            Pass::Order { is_by_number } => (!is_by_number).then_some(Pass::Order { is_by_number: true }),
        })
    }

    fn has_too_many_clauses(&self) -> bool {
        self.known.clauses.bytes() > self.clause_allowance
    }

    /// Resolves a conflict back to its first unique implication point, and returns the learned clause with its
    /// latest literals first. Literals that the others imply are left out, and the cells involved move to the
    /// front of the decision order.
    fn analyse(&mut self, conflict: Conflict) -> Vec<Literal> {
        let Self { known, is_seen, order, .. } = self;
        let level = known.decisions.len() as u32;
        let (mut involved, mut recent) = (Vec::new(), 0);
        let (mut cause, mut position) = (conflict, known.trail.len());
        let uip = loop {
            let mut involve = |cell: usize| {
                if known.levels[cell] > 0 && !std::mem::replace(&mut is_seen[cell], true) {
                    involved.push(cell);
                    recent += usize::from(known.levels[cell] == level);
                }
            };
            involve(cause.0.cell());
            known.explain(cause.0, cause.1, involve);
            position -= 1 + known.trail[..position].iter().rev().take_while(|literal| !is_seen[literal.cell()]).count();
            let literal = known.trail[position];
            recent -= 1;
            if recent == 0 {
                break literal;
            }
            cause = (literal, known.reasons[literal.cell()]);
        };
        let follows_from_others = |literal: Literal| {
            let reason = known.reasons[literal.cell()];
            let mut follows = reason != Reason::Decision;
            known.explain(literal, reason, |cell| follows &= is_seen[cell] || known.levels[cell] == 0);
            follows
        };
        let older = involved.iter().filter(|&&cell| known.levels[cell] < level);
        let older = older.map(|&cell| Literal::new(cell, known.lamps[cell] == Some(true)));
        let causes = older.filter(|&literal| !follows_from_others(literal)).chain([uip]);
        let mut clause: Vec<_> = causes.map(Literal::negated).collect();
        clause.sort_unstable_by_key(|literal| (level - known.levels[literal.cell()], literal.0));
        involved.sort_unstable_by_key(|&cell| order.rank(cell));
        for cell in involved {
            is_seen[cell] = false;
            order.promote(cell);
        }
        clause
    }

    /// The clause that blocks the current solution: at least one of its decisions must change.
    fn blocking_clause(&self) -> Vec<Literal> {
        self.known.decisions.iter().rev().map(|&index| self.known.trail[index as usize].negated()).collect()
    }
}

impl PuzzleState for Cdcl {
    type Step = Literal;
    type Move = Lamp;

    fn settle(&mut self) -> bool {
        self.conflict.is_some() || self.work().inspect_err(|&conflict| self.conflict = Some(conflict)).unwrap_or(true)
    }

    fn expand(&mut self, steps: &mut Vec<Literal>) -> PuzzleStatus {
        if self.conflict.is_some() {
            return PuzzleStatus::DeadEnd;
        }
        if self.known.decisions.is_empty() && self.has_too_many_clauses() {
            self.known.clauses.delete_half();
            let grown = (self.clause_allowance + self.clause_allowance / 16).min(self.clause_room);
            // With no room to learn, the search would go in circles. It is better that it runs out of memory and
            // says so.
            self.clause_allowance = grown.max(self.known.clauses.bytes() + LEAST_LEARNING_ROOM);
        }
        let Some(cell) = self.order.first_open(|cell| self.known.lamps[cell].is_none()) else {
            return PuzzleStatus::Solved;
        };
        let decision = Literal::new(cell, self.saved_phases[cell]);
        steps.extend([decision, decision.negated()]);
        PuzzleStatus::Open
    }

    fn take(&mut self, decision: Literal) {
        self.conflict = self.known.decide(decision).err();
    }

    fn take_back(&mut self, _: Literal) {
        self.conflict = None;
        self.known.backtrack(|literal| {
            self.saved_phases[literal.cell()] = literal.has_lamp();
            self.order.reopen(literal.cell());
        });
    }

    fn solution(&self, _: &[Literal]) -> Vec<Lamp> {
        let placed = self.known.trail[self.given.len()..].iter().filter(|literal| literal.has_lamp());
        let mut lamps: Vec<_> = placed.map(|literal| self.known.layout.lamp(literal.cell())).collect();
        lamps.sort_unstable();
        lamps
    }

    fn step_text(&self, decision: Literal) -> String {
        format!("{} {}", if decision.has_lamp() { "lamp" } else { "none" }, self.known.layout.lamp(decision.cell()))
    }

    /// Draws the lamps, and dots where there can be none. The newest decision is marked.
    fn sketch(&self) -> Sketch {
        let Propagator { layout, lamps, trail, decisions, .. } = &self.known;
        let decided = decisions.last().and_then(|&at| trail.get(at as usize)).map(|decision| decision.cell());
        Sketch::new((layout.width, layout.height), "", Palette::PRINT, &|x, row| {
            let cell = layout.cell(x, layout.height - 1 - row);
            let square = if layout.is_white(cell) {
                Tile::open(lamps[cell].map_or(' ', |has_lamp| if has_lamp { '●' } else { '·' }))
            } else {
                Tile::wall(layout.number(cell).map_or(' ', |lamps| char::from(b'0' + lamps as u8)))
            };
            Tile { is_marked: decided == Some(cell), ..square }
        })
    }

    fn bytes(&self) -> usize {
        self.known.lamps.len() * BYTES_PER_CELL + self.known.run_bytes() + self.known.clauses.bytes()
    }

    fn learn(&mut self) -> Option<usize> {
        if self.known.decisions.is_empty() {
            return None;
        }
        let clause = match self.conflict {
            Some(conflict) => self.analyse(conflict),
            None => self.blocking_clause(),
        };
        let level_of = |literal: &Literal| self.known.levels[literal.cell()];
        let kept = clause.get(1).map_or(0, level_of) as usize;
        let lbd = self.conflict.map_or(0, |_| clause.chunk_by(|a, b| level_of(a) == level_of(b)).count());
        let index = self.known.clauses.add(&clause, lbd as u32);
        self.conflicts += 1;
        if kept > 0 && (self.conflicts >= RESTART_INTERVAL.max(kept) || self.has_too_many_clauses()) {
            self.conflicts = 0;
            return Some(0);
        }
        self.asserted = Some((clause[0], Reason::Clause(index)));
        Some(kept)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::layout::Square;
    use super::*;
    use crate::model::Random;

    fn backtrack(solver: &mut Cdcl, found: &mut BTreeSet<Vec<Lamp>>) {
        let mut steps = Vec::new();
        while !solver.settle() {}
        if solver.expand(&mut steps) == PuzzleStatus::Solved {
            found.insert(solver.solution(&[]));
        }
        for step in steps {
            solver.take(step);
            backtrack(solver, found);
            solver.take_back(step);
        }
    }

    /// Returns the solutions, and how often clauses were deleted on the way.
    fn learn_and_forget(mut solver: Cdcl) -> (Vec<Vec<Lamp>>, usize) {
        let (mut found, mut path, mut purges) = (Vec::new(), Vec::new(), 0);
        loop {
            while !solver.settle() {}
            let (before, mut steps) = (solver.known.clauses.bytes(), Vec::new());
            if solver.expand(&mut steps) == PuzzleStatus::Solved {
                found.push(solver.solution(&[]));
            }
            purges += usize::from(solver.known.clauses.bytes() < before);
            if let Some(&step) = steps.first() {
                solver.take(step);
                path.push(step);
                continue;
            }
            // Every few conflicts, pretend that the clauses have outgrown their allowance.
            if solver.conflicts >= 15 {
                solver.clause_allowance = 0;
            }
            let Some(kept) = solver.learn() else { return (found, purges) };
            path.drain(kept..).rev().for_each(|step| solver.take_back(step));
        }
    }

    #[test]
    fn deleting_clauses_neither_loses_nor_repeats_a_solution() {
        let (mut random, mut purges) = (Random::new(1), 0);
        for _ in 0..200 {
            let walls = [Square::Wall, Square::Number(1), Square::Number(1), Square::Number(2)];
            let squares: Vec<_> =
                (0..42).map(|_| walls.get(random.below(28)).copied().unwrap_or(Square::White)).collect();
            let layout = Arc::new(Layout::new(7, &squares));
            let solver = || Cdcl::new(&layout, &[], 1 << 24).unwrap();
            let mut expected = BTreeSet::new();
            backtrack(&mut solver(), &mut expected);
            if expected.len() < 500 {
                let (mut found, deletions) = learn_and_forget(solver());
                found.sort();
                assert_eq!(found, Vec::from_iter(expected));
                purges += deletions;
            }
        }
        assert!(purges > 50, "{purges}");
    }
}
