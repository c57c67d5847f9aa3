//! Light-Up as a search sees it: a step is a guess about one cell, with all that it forces.
//!
//! Plain backtracking would refute a bad corner once for every way of filling the rest of the grid.
//! So each dead end is traced to the facts that caused it, and leaves a lesson against them
//! (conflict-driven learning: Marques-Silva and Sakallah, 1996).

use std::sync::Arc;

use super::agenda::Agenda;
use super::deduce::{Clash, Deductions, Fact, Reason};
use super::layout::{Lamp, Layout};
use super::lessons::Lessons;
use crate::model::presentation::{self, Palette, Sketch};
use crate::model::{Full, Prospect, PuzzleState};

/// All the lists that have an entry for each cell, together.
const BYTES_A_CELL: usize = 52;
/// More lessons than this slow the deductions down. The allowance grows as the search goes on.
const FIRST_LESSON_BYTES: usize = 1 << 18;
const MOST_LESSON_BYTES: usize = 1 << 30;
const LEAST_LEARNING_ROOM: usize = 1 << 10;
/// Early guesses were made in ignorance, so the search starts again after this many dead ends, or on
/// a large grid after as many as there are guesses to make again.
const RESTART_INTERVAL: usize = 256;
/// The cells to set up, and the forced cases to play, between two looks at the clock.
const CELLS_A_STRETCH: usize = 4096;
const FACTS_A_STRETCH: usize = 256;

/// Setting up passes over the cells several times.
#[derive(Clone, Copy)]
enum Pass {
    Runs,
    Rules,
    /// Numbers end up first: once they are met, most of what is left can be lit in any way.
    Agenda {
        is_by_number: bool,
    },
}

pub struct Solver {
    /// The pass under way, and the cells that it has seen.
    set_up: Option<(Pass, usize)>,
    known: Deductions,
    agenda: Agenda,
    /// What each cell held last. Guessing that again restores the parts that were not at fault.
    last_had_lamp: Vec<bool>,
    /// The lamps that were on the board, which open the trail.
    given: Vec<usize>,
    clash: Option<Clash>,
    /// What the newest lesson forces, once the search has gone back.
    conclusion: Option<(Fact, Reason)>,
    is_blamed: Vec<bool>,
    /// Since the last restart.
    dead_ends: usize,
    lesson_allowance: usize,
    lesson_room: usize,
}

impl Solver {
    pub fn new(layout: &Arc<Layout>, given: &[usize], bytes: usize) -> Result<Self, Full> {
        let cells = layout.squares.len();
        let spare = bytes.checked_sub(cells * BYTES_A_CELL).ok_or(Full)?;
        Ok(Self {
            set_up: Some((Pass::Runs, 0)),
            known: Deductions::new(layout),
            agenda: Agenda::new(cells),
            last_had_lamp: vec![true; cells],
            given: given.to_vec(),
            clash: None,
            conclusion: None,
            is_blamed: vec![false; cells],
            dead_ends: 0,
            lesson_allowance: 0,
            lesson_room: spare,
        })
    }

    /// One stretch of setting up, or of forced cases. Returns whether it was the last.
    fn work(&mut self) -> Result<bool, Clash> {
        if let Some((fact, reason)) = self.conclusion.take() {
            self.known.assert(fact, reason)?;
        }
        let Some((pass, seen)) = self.set_up else { return self.known.propagate(FACTS_A_STRETCH) };
        // Cells that the rules decide need no place on the agenda.
        if matches!(pass, Pass::Agenda { .. }) && !self.known.propagate(FACTS_A_STRETCH)? {
            return Ok(false);
        }
        let cells = self.known.layout.squares.len();
        let end = cells.min(seen + CELLS_A_STRETCH);
        for count in seen..end {
            match pass {
                Pass::Runs => {
                    self.known.add_cell();
                    self.agenda.add_cell();
                }
                Pass::Rules => self.known.check(count)?,
                Pass::Agenda { is_by_number } => self.enlist(cells - 1 - count, is_by_number),
            }
        }
        self.set_up = if end < cells { Some((pass, end)) } else { self.conclude(pass)?.map(|next| (next, 0)) };
        Ok(false)
    }

    fn enlist(&mut self, cell: usize, is_by_number: bool) {
        let layout = &self.known.layout;
        let is_number = |wall| layout.number(wall).is_some();
        if self.known.lamps[cell].is_none() && layout.beside(cell).into_iter().any(is_number) == is_by_number {
            self.agenda.promote(cell);
            self.agenda.reopen(cell);
        }
    }

    /// Ends a pass, and returns the next.
    fn conclude(&mut self, pass: Pass) -> Result<Option<Pass>, Clash> {
        Ok(match pass {
            Pass::Runs => {
                self.lesson_room = (self.lesson_room.saturating_sub(self.known.run_bytes()) / 2).min(MOST_LESSON_BYTES);
                self.lesson_allowance = FIRST_LESSON_BYTES.min(self.lesson_room);
                self.given.iter().try_for_each(|&cell| self.known.assert(Fact::new(cell, true), Reason::Guess))?;
                Some(Pass::Rules)
            }
            Pass::Rules => Some(Pass::Agenda { is_by_number: false }),
            Pass::Agenda { is_by_number } => (!is_by_number).then_some(Pass::Agenda { is_by_number: true }),
        })
    }

    fn lessons(&mut self) -> &mut Lessons {
        &mut self.known.lessons
    }

    fn has_too_many_lessons(&self) -> bool {
        self.known.lessons.bytes() > self.lesson_allowance
    }

    /// Walks back from a clash until one fact since the last guess accounts for it. The lesson denies
    /// that fact, or one of the older facts that took part. They come latest first.
    fn trace(&mut self, clash: Clash) -> Vec<Fact> {
        let Self { known, is_blamed, agenda, .. } = self;
        let depth = known.guesses.len() as u32;
        let (mut blamed, mut recent) = (Vec::new(), 0);
        let (mut cause, mut position) = (clash, known.trail.len());
        let pivot = loop {
            let mut blame = |cell: usize| {
                if known.depths[cell] > 0 && !std::mem::replace(&mut is_blamed[cell], true) {
                    blamed.push(cell);
                    recent += usize::from(known.depths[cell] == depth);
                }
            };
            blame(cause.0.cell());
            known.explain(cause.0, cause.1, blame);
            position -= 1 + known.trail[..position].iter().rev().take_while(|fact| !is_blamed[fact.cell()]).count();
            let fact = known.trail[position];
            recent -= 1;
            if recent == 0 {
                break fact;
            }
            cause = (fact, known.reasons[fact.cell()]);
        };
        let follows_from_others = |fact: Fact| {
            let reason = known.reasons[fact.cell()];
            let mut follows = reason != Reason::Guess;
            known.explain(fact, reason, |cell| follows &= is_blamed[cell] || known.depths[cell] == 0);
            follows
        };
        let older = blamed.iter().filter(|&&cell| known.depths[cell] < depth);
        let older = older.map(|&cell| Fact::new(cell, known.lamps[cell] == Some(true)));
        let causes = older.filter(|&fact| !follows_from_others(fact)).chain([pivot]);
        let mut lesson: Vec<_> = causes.map(Fact::opposite).collect();
        lesson.sort_unstable_by_key(|fact| (depth - known.depths[fact.cell()], fact.0));
        blamed.sort_unstable_by_key(|&cell| agenda.rank(cell));
        for cell in blamed {
            is_blamed[cell] = false;
            agenda.promote(cell);
        }
        lesson
    }

    /// The lesson of a solution: one of its guesses must change.
    fn exclusion(&self) -> Vec<Fact> {
        self.known.guesses.iter().rev().map(|&index| self.known.trail[index as usize].opposite()).collect()
    }
}

impl PuzzleState for Solver {
    type Step = Fact;
    type Move = Lamp;

    fn settle(&mut self) -> bool {
        self.clash.is_some() || self.work().inspect_err(|&clash| self.clash = Some(clash)).unwrap_or(true)
    }

    fn expand(&mut self, steps: &mut Vec<Fact>) -> Prospect {
        if self.clash.is_some() {
            return Prospect::DeadEnd;
        }
        if self.known.guesses.is_empty() && self.has_too_many_lessons() {
            self.lessons().forget_half();
            let grown = (self.lesson_allowance + self.lesson_allowance / 16).min(self.lesson_room);
            // With no room to learn the search would go in circles. It is better that it fills up.
            self.lesson_allowance = grown.max(self.known.lessons.bytes() + LEAST_LEARNING_ROOM);
        }
        let Some(cell) = self.agenda.first_open(|cell| self.known.lamps[cell].is_none()) else {
            return Prospect::Solved;
        };
        let guess = Fact::new(cell, self.last_had_lamp[cell]);
        steps.extend([guess, guess.opposite()]);
        Prospect::Open
    }

    fn take(&mut self, guess: Fact) {
        self.clash = self.known.guess(guess).err();
    }

    fn take_back(&mut self, _: Fact) {
        self.clash = None;
        self.known.retract(|fact| {
            self.last_had_lamp[fact.cell()] = fact.has_lamp();
            self.agenda.reopen(fact.cell());
        });
    }

    fn solution(&self, _: &[Fact]) -> Vec<Lamp> {
        let placed = self.known.trail[self.given.len()..].iter().filter(|fact| fact.has_lamp());
        let mut lamps: Vec<_> = placed.map(|fact| self.known.layout.lamp(fact.cell())).collect();
        lamps.sort_unstable();
        lamps
    }

    fn step_text(&self, guess: Fact) -> String {
        format!("{} {}", if guess.has_lamp() { "lamp" } else { "none" }, self.known.layout.lamp(guess.cell()))
    }

    /// Lamps, and dots where there can be none. The newest guess is marked.
    fn sketch(&self) -> Sketch {
        let Deductions { layout, lamps, trail, guesses, .. } = &self.known;
        let guessed = guesses.last().and_then(|&at| trail.get(at as usize)).map(|guess| guess.cell());
        Sketch::new((layout.width, layout.height), "", Palette::PRINT, &|x, row| {
            let cell = layout.cell(x, layout.height - 1 - row);
            let square = if layout.is_white(cell) {
                presentation::Tile::open(lamps[cell].map_or(' ', |has_lamp| if has_lamp { '●' } else { '·' }))
            } else {
                presentation::Tile::wall(layout.number(cell).map_or(' ', |lamps| char::from(b'0' + lamps as u8)))
            };
            presentation::Tile { is_marked: guessed == Some(cell), ..square }
        })
    }

    fn bytes(&self) -> usize {
        self.known.lamps.len() * BYTES_A_CELL + self.known.run_bytes() + self.known.lessons.bytes()
    }

    fn learn(&mut self) -> Option<usize> {
        if self.known.guesses.is_empty() {
            return None;
        }
        let lesson = match self.clash {
            Some(clash) => self.trace(clash),
            None => self.exclusion(),
        };
        let depth_of = |fact: &Fact| self.known.depths[fact.cell()];
        let kept = lesson.get(1).map_or(0, depth_of) as usize;
        let span = self.clash.map_or(0, |_| lesson.chunk_by(|a, b| depth_of(a) == depth_of(b)).count());
        let index = self.lessons().add(&lesson, span as u32);
        self.dead_ends += 1;
        if kept > 0 && (self.dead_ends >= RESTART_INTERVAL.max(kept) || self.has_too_many_lessons()) {
            self.dead_ends = 0;
            return Some(0);
        }
        self.conclusion = Some((lesson[0], Reason::Lesson(index)));
        Some(kept)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::layout::Tile;
    use super::*;
    use crate::model::Random;

    fn backtrack(solver: &mut Solver, found: &mut BTreeSet<Vec<Lamp>>) {
        let mut steps = Vec::new();
        while !solver.settle() {}
        if solver.expand(&mut steps) == Prospect::Solved {
            found.insert(solver.solution(&[]));
        }
        for step in steps {
            solver.take(step);
            backtrack(solver, found);
            solver.take_back(step);
        }
    }

    /// The solutions, and how often lessons were forgotten on the way.
    fn learn_and_forget(mut solver: Solver) -> (Vec<Vec<Lamp>>, usize) {
        let (mut found, mut path, mut purges) = (Vec::new(), Vec::new(), 0);
        loop {
            while !solver.settle() {}
            let (before, mut steps) = (solver.known.lessons.bytes(), Vec::new());
            if solver.expand(&mut steps) == Prospect::Solved {
                found.push(solver.solution(&[]));
            }
            purges += usize::from(solver.known.lessons.bytes() < before);
            if let Some(&step) = steps.first() {
                solver.take(step);
                path.push(step);
                continue;
            }
            // Every few dead ends, pretend that the lessons have outgrown their room.
            if solver.dead_ends >= 15 {
                solver.lesson_allowance = 0;
            }
            let Some(kept) = solver.learn() else { return (found, purges) };
            path.drain(kept..).rev().for_each(|step| solver.take_back(step));
        }
    }

    #[test]
    fn forgetting_lessons_neither_loses_nor_repeats_a_solution() {
        let (mut random, mut purges) = (Random::new(1), 0);
        for _ in 0..200 {
            let walls = [Tile::Wall, Tile::Number(1), Tile::Number(1), Tile::Number(2)];
            let squares: Vec<_> =
                (0..42).map(|_| walls.get(random.below(28)).copied().unwrap_or(Tile::White)).collect();
            let layout = Arc::new(Layout::new(7, &squares));
            let solver = || Solver::new(&layout, &[], 1 << 24).unwrap();
            let mut expected = BTreeSet::new();
            backtrack(&mut solver(), &mut expected);
            if expected.len() < 500 {
                let (mut found, forgotten) = learn_and_forget(solver());
                found.sort();
                assert_eq!(found, Vec::from_iter(expected));
                purges += forgotten;
            }
        }
        assert!(purges > 50, "{purges}");
    }
}
