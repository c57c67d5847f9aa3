//! Propagation: what the rules and the learned clauses force, given the cells assigned so far, and for what reason.

use std::sync::Arc;

use super::clauses::Clauses;
use super::layout::Layout;

/// The statement that a cell holds a lamp, or that it stays empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal(pub u32);

impl Literal {
    pub fn new(cell: usize, has_lamp: bool) -> Self {
        Self(2 * cell as u32 + u32::from(has_lamp))
    }

    pub fn cell(self) -> usize {
        self.0 as usize / 2
    }

    pub fn has_lamp(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Whether the literal is true, or `None` if its cell is unassigned.
    pub fn holds(self, lamps: &[Option<bool>]) -> Option<bool> {
        lamps[self.cell()].map(|has_lamp| has_lamp == self.has_lamp())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Decision,
    /// The lamp in this cell shines on the assigned cell.
    LitBy(u32),
    /// The number in this cell leaves no choice.
    Number(u32),
    /// Nothing else can light this cell.
    OnlyLightFor(u32),
    Clause(u32),
}

/// A literal that is forced although its negation holds, and the reason that forces it.
pub type Conflict = (Literal, Reason);

/// A line of white cells from wall to wall, across or down.
#[derive(Clone, Copy)]
struct Run {
    first: u32,
    length: u16,
    /// The number of its cells that hold a lamp or still could.
    open: u16,
    /// The exclusive or of those cells. When only one is left, this is that cell.
    open_xor: u32,
}

pub struct Propagator {
    pub layout: Arc<Layout>,
    /// Whether each cell has a lamp, or `None` while it is unassigned. A wall counts as assigned, with no lamp.
    pub lamps: Vec<Option<bool>>,
    pub reasons: Vec<Reason>,
    /// The decision level at which each cell was assigned.
    pub levels: Vec<u32>,
    /// The true literals, in the order of their assignment.
    pub trail: Vec<Literal>,
    /// The index in the trail of each decision.
    pub decisions: Vec<u32>,
    pub clauses: Clauses,
    /// The number of literals of the trail that have been propagated.
    propagated: usize,
    runs: Vec<Run>,
    runs_through: Vec<[u32; 2]>,
}

impl Propagator {
    /// Starts with no cells. [`Propagator::add_cell`] must then be called once for each.
    pub fn new(layout: &Arc<Layout>) -> Self {
        let size = layout.squares.len();
        Self {
            layout: Arc::clone(layout),
            lamps: Vec::with_capacity(size),
            reasons: Vec::with_capacity(size),
            levels: vec![0; size],
            trail: Vec::new(),
            decisions: Vec::new(),
            clauses: Clauses::new(size),
            propagated: 0,
            runs: Vec::new(),
            runs_through: Vec::with_capacity(size),
        }
    }

    pub fn add_cell(&mut self) {
        let (cell, layout, runs) = (self.lamps.len(), &self.layout, &mut self.runs);
        let mut runs_through = [0; 2];
        if layout.is_white(cell) {
            for (axis, before) in [cell - 1, cell - layout.stride()].into_iter().enumerate() {
                let index = if layout.is_white(before) { self.runs_through[before][axis] as usize } else { runs.len() };
                if index == runs.len() {
                    runs.push(Run { first: cell as u32, length: 0, open: 0, open_xor: 0 });
                }
                let run = &mut runs[index];
                (run.length, run.open, run.open_xor) = (run.length + 1, run.open + 1, run.open_xor ^ cell as u32);
                runs_through[axis] = index as u32;
            }
        }
        self.lamps.push((!layout.is_white(cell)).then_some(false));
        self.reasons.push(Reason::Decision);
        self.runs_through.push(runs_through);
        self.clauses.add_cell();
    }

    /// Assigns what one cell's own rule forces.
    pub fn check(&mut self, cell: usize) -> Result<(), Conflict> {
        if self.layout.is_white(cell) { self.check_light(cell) } else { self.check_number(cell) }
    }

    pub fn assign(&mut self, literal: Literal, reason: Reason) -> Result<(), Conflict> {
        if let Some(holds) = literal.holds(&self.lamps) {
            return if holds { Ok(()) } else { Err((literal, reason)) };
        }
        let cell = literal.cell();
        self.lamps[cell] = Some(literal.has_lamp());
        self.reasons[cell] = reason;
        self.levels[cell] = self.decisions.len() as u32;
        self.trail.push(literal);
        self.count_in_runs(literal, -1);
        Ok(())
    }

    pub fn decide(&mut self, literal: Literal) -> Result<(), Conflict> {
        self.decisions.push(self.trail.len() as u32);
        self.assign(literal, Reason::Decision)
    }

    /// Undoes the last decision and all that followed from it.
    pub fn backtrack(&mut self, mut unassigned: impl FnMut(Literal)) {
        let Some(start) = self.decisions.pop() else { return };
        self.propagated = start as usize;
        for index in self.propagated..self.trail.len() {
            let literal = self.trail[index];
            self.lamps[literal.cell()] = None;
            self.count_in_runs(literal, 1);
            unassigned(literal);
        }
        self.trail.truncate(self.propagated);
    }

    fn count_in_runs(&mut self, literal: Literal, change: i16) {
        if !literal.has_lamp() {
            for index in self.runs_through[literal.cell()] {
                let run = &mut self.runs[index as usize];
                run.open = run.open.wrapping_add_signed(change);
                run.open_xor ^= literal.cell() as u32;
            }
        }
    }

    /// Propagates up to `most` literals, and returns whether none is left.
    pub fn propagate(&mut self, most: usize) -> Result<bool, Conflict> {
        let mut forced = Vec::new();
        for _ in 0..most {
            let Some(&literal) = self.trail.get(self.propagated) else { return Ok(true) };
            self.propagated += 1;
            self.follow_runs(literal)?;
            self.layout.beside(literal.cell()).into_iter().try_for_each(|wall| self.check_number(wall))?;
            self.clauses.consequences(literal, &self.lamps, &mut forced);
            forced.drain(..).try_for_each(|(literal, clause)| self.assign(literal, Reason::Clause(clause)))?;
        }
        Ok(false)
    }

    fn follow_runs(&mut self, literal: Literal) -> Result<(), Conflict> {
        let cell = literal.cell();
        for (index, step) in self.runs_through[cell].into_iter().zip([1, self.layout.stride()]) {
            let run = self.runs[index as usize];
            let mut cells = (0..usize::from(run.length)).map(|offset| run.first as usize + offset * step);
            if literal.has_lamp() {
                let reason = Reason::LitBy(cell as u32);
                cells.filter(|&lit| lit != cell).try_for_each(|lit| self.assign(Literal::new(lit, false), reason))?;
            } else if run.open == 0 || run.open == 1 && self.lamps[run.open_xor as usize].is_none() {
                cells.try_for_each(|cell| self.check_light(cell))?;
            }
        }
        Ok(())
    }

    /// A cell that only one place can light needs a lamp there.
    fn check_light(&mut self, cell: usize) -> Result<(), Conflict> {
        let [across, down] = self.runs_through[cell].map(|index| self.runs[index as usize]);
        let is_open = self.lamps[cell] != Some(false);
        let place = match across.open + down.open - u16::from(is_open) {
            0 => cell,
            1 => (if across.open == 1 { across.open_xor } else { down.open_xor }) as usize,
            _ => return Ok(()),
        };
        self.assign(Literal::new(place, true), Reason::OnlyLightFor(cell as u32))
    }

    /// A number that has all its lamps, or needs all its places, decides the cells beside it.
    fn check_number(&mut self, wall: usize) -> Result<(), Conflict> {
        let Some(wanted) = self.layout.number(wall) else { return Ok(()) };
        let beside = self.layout.beside(wall);
        for (has_lamp, allowed) in [(true, wanted), (false, 4 - wanted)] {
            let mut alike = beside.into_iter().filter(|&cell| self.lamps[cell] == Some(has_lamp));
            let (count, reason) = (alike.by_ref().take(allowed).count(), Reason::Number(wall as u32));
            if let Some(excess) = alike.next() {
                return Err((Literal::new(excess, !has_lamp), reason));
            }
            for cell in beside {
                if count == allowed && self.lamps[cell].is_none() {
                    self.assign(Literal::new(cell, !has_lamp), reason)?;
                }
            }
        }
        Ok(())
    }

    /// Visits the cells whose contents force `literal` for this `reason`.
    pub fn explain(&self, literal: Literal, reason: Reason, mut visit: impl FnMut(usize)) {
        let visit = |cell: usize| {
            if cell != literal.cell() {
                visit(cell);
            }
        };
        match reason {
            Reason::Decision => {}
            Reason::LitBy(lamp) => [lamp as usize].into_iter().for_each(visit),
            Reason::Number(wall) => {
                let beside = self.layout.beside(wall as usize).into_iter();
                beside.filter(|&cell| self.lamps[cell] == Some(!literal.has_lamp())).for_each(visit);
            }
            Reason::OnlyLightFor(cell) => self.layout.seen_from(cell as usize).chain([cell as usize]).for_each(visit),
            Reason::Clause(clause) => {
                self.clauses.literals(clause).iter().map(|literal| literal.cell()).for_each(visit)
            }
        }
    }

    pub fn run_bytes(&self) -> usize {
        size_of_val(&self.runs[..])
    }
}
