//! A cursor in the game tree. It keeps the bookkeeping out of the algorithms.
//!
//! Its scores are for the mover at the cursor.

use arrayvec::ArrayVec;

use super::{Aids, Event, SearchTree, quiescence};
use crate::model::{
    Bound, Evaluator, MAX_MOVES, MAX_PLY, Move, MoveList, Path, Repetition, Score, Tactics, Window, best_first, mix,
};
use crate::runtime::{Meter, Stopped};
use crate::search::Task;
use crate::table::{Bounds, BoundsTable};

/// Why a pass is left unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Stopped,
    /// The stored tree does not fit in `Hash`.
    TreeOverflow,
    /// The OPEN list of SSS* does not fit in `Hash`.
    OpenListOverflow,
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// A node of the line from the root to the cursor.
struct StackEntry<G: Tactics> {
    position: G,
    /// The code of the move that led here, and its place in its parent's order if that is known.
    code: u16,
    number: Option<u16>,
    /// The node's indices in the tree that is being recorded, and in the stored tree that orders the moves.
    recorded: usize,
    guided: Option<usize>,
    estimates_before: u64,
}

pub struct Explorer<'a, G: Tactics> {
    pub(super) aids: Aids,
    pub(super) root_moves: Vec<G::Move>,
    /// The horizon, in plies from the root.
    pub(super) depth: usize,
    pub(super) meter: Meter<'a>,
    pub(super) table: Option<BoundsTable<'a>>,
    /// Where visits are recorded, if they are.
    pub(super) record: Option<SearchTree>,
    /// The events are logged only for `trace`.
    pub(super) events: Option<Vec<(usize, Event)>>,
    /// The pre-search's sorted tree, and its depth.
    pub(super) guide: Option<(SearchTree, usize)>,
    /// The last iteration's best line.
    pub(super) previous_pv: Vec<G::Move>,
    /// `leaves` counts the static and the final evaluations, and `estimates` only the static ones.
    pub(super) leaves: u64,
    pub(super) estimates: u64,
    pub(super) seldepth: usize,
    /// Bytes left for stored trees and lists.
    pub(super) memory: usize,
    stack: Vec<StackEntry<G>>,
    lines: Vec<Vec<G::Move>>,
    path: Path,
    evaluator: G::Evaluator,
    /// The code of the reply that last cut off, for each mover and last move of the opponent.
    killers: Vec<u16>,
}

impl<'a, G: Tactics> Explorer<'a, G> {
    pub(super) fn new(
        task: &Task<G>,
        aids: Aids,
        meter: Meter<'a>,
        table: Option<BoundsTable<'a>>,
        memory: usize,
    ) -> Self {
        let position = task.root.clone();
        let root = StackEntry { position, code: 0, number: None, recorded: 0, guided: Some(0), estimates_before: 0 };
        Self {
            aids,
            root_moves: task.moves.to_vec(),
            depth: 0,
            meter,
            table,
            record: None,
            events: None,
            guide: None,
            previous_pv: Vec::new(),
            leaves: 0,
            estimates: 0,
            seldepth: 0,
            memory,
            stack: vec![root],
            lines: vec![Vec::new(); MAX_PLY + 2],
            path: task.path.clone(),
            evaluator: task.fresh_evaluator(),
            killers: vec![0; if aids.killers { 2 << 16 } else { 0 }],
        }
    }

    pub fn ply(&self) -> usize {
        self.stack.len() - 1
    }

    fn top(&self) -> &StackEntry<G> {
        &self.stack[self.ply()]
    }

    pub fn position(&self) -> &G {
        &self.top().position
    }

    /// The best line found from the cursor.
    pub fn line(&self) -> &[G::Move] {
        &self.lines[self.ply()]
    }

    /// Whether every child is a leaf with an exact score, whatever the window.
    pub fn is_last_ply(&self) -> bool {
        self.ply() + 1 == self.depth && !self.aids.quiescence
    }

    pub fn is_below_stored_levels(&self) -> bool {
        self.guide.as_ref().is_some_and(|&(_, depth)| self.ply() >= depth)
    }

    /// Enters the node, and gives its value if no move need be tried: at a leaf, or from the table.
    pub fn known_value(&mut self, window: Window) -> Result<Option<Score>, Halt> {
        if let Some(score) = self.leaf_value(window)? {
            return Ok(Some(score));
        }
        let Some(bounds) = self.probe_table(0).filter(|_| self.ply() > 0) else { return Ok(None) };
        let answer = bounds.answer(window);
        if let Some(score) = answer {
            self.estimates += u64::from(bounds.is_estimate);
            self.log(Event::TableHit);
            self.note(score, window.bound_of(score));
        }
        Ok(answer)
    }

    /// Enters the node, and gives its value if the game is over or the horizon is reached.
    pub fn leaf_value(&mut self, window: Window) -> Result<Option<Score>, Halt> {
        self.meter.tick()?;
        let ply = self.ply();
        self.lines[ply].clear();
        self.seldepth = self.seldepth.max(ply);
        if self.record.is_some() {
            self.log(Event::Entered(window));
            self.check_memory(0, Halt::TreeOverflow)?;
        }
        let score = if let Some(outcome) = self.path.outcome(self.position()).filter(|_| ply > 0) {
            self.leaves += 1;
            Score::of(outcome, ply)
        } else if ply < self.depth {
            return Ok(None);
        } else if self.aids.quiescence && ply < MAX_PLY {
            let score = quiescence::search(self, window)?;
            self.note(score, window.bound_of(score));
            return Ok(Some(score));
        } else {
            self.static_score()
        };
        self.note(score, Bound::Exact);
        Ok(Some(score))
    }

    pub fn static_score(&mut self) -> Score {
        self.leaves += 1;
        self.estimates += 1;
        self.evaluator.evaluate(&self.stack[self.stack.len() - 1].position)
    }

    /// The static score, as one of the mover's choices.
    pub fn stand_pat(&mut self) -> Score {
        let score = self.static_score();
        self.log(Event::StoodPat(score));
        score
    }

    /// The moves to try: in the game's own order, unless an aid knows better.
    pub fn moves(&self) -> MoveList<G> {
        let position = self.position();
        let mut moves =
            if self.ply() == 0 { self.root_moves.iter().copied().collect() } else { self.path.moves(position) };
        // Where the path matters, mirrored positions need not have the same future.
        if self.aids.symmetry && G::REPETITION == Repetition::Impossible {
            let mut seen = ArrayVec::<u64, MAX_MOVES>::new();
            moves.retain(|&mut mv| {
                let key = position.after(mv).symmetric_key();
                !seen.contains(&key) && seen.try_push(key).is_ok()
            });
        }
        if self.aids.sort {
            best_first(&mut moves, |&mv| position.move_score(mv));
        }
        // The hints are applied from the weakest to the strongest, whose move thus ends up first.
        let mut promote = |code: u16| {
            if let Some(place) = moves.iter().take_while(|_| code != 0).position(|mv| mv.code() == code) {
                moves[..=place].rotate_right(1);
            }
        };
        promote(self.killers.get(self.killer_index()).copied().unwrap_or(0));
        if let (Some((guide, _)), Some(index)) = (&self.guide, self.top().guided) {
            guide.visits[index].children.iter().rev().for_each(|&(code, _)| promote(code));
        }
        promote(self.probe_table(0).or_else(|| self.probe_table(1)).map_or(0, |bounds| bounds.mv));
        if self.stack[1..].iter().zip(&self.previous_pv).all(|(entry, mv)| entry.code == mv.code()) {
            promote(self.previous_pv.get(self.ply()).map_or(0, |mv| mv.code()));
        }
        moves
    }

    /// Plays `mv`, runs `search` on the child, and comes back.
    pub fn visit<T>(&mut self, mv: G::Move, search: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<T, Halt> {
        self.make_move(mv, None);
        let result = search(self);
        self.unmake_move();
        result
    }

    /// Makes `mv`, which has just been visited, the head of this node's principal variation.
    pub fn update_pv(&mut self, mv: G::Move) {
        let ply = self.ply();
        if let [line, rest, ..] = &mut self.lines[ply..] {
            line.clear();
            line.push(mv);
            line.extend_from_slice(rest);
        }
    }

    /// Leaves the node with `score`, the result of a fail-soft search in `window`, and returns it.
    pub fn leave(&mut self, score: Score, window: Window) -> Score {
        let (ply, code) = (self.ply(), self.line().first().map_or(0, |mv| mv.code()));
        if self.aids.killers && score >= window.beta {
            let index = self.killer_index();
            self.killers[index] = code;
        }
        if let Some(table) = self.table.filter(|_| ply > 0) {
            let is_estimate = self.estimates > self.top().estimates_before;
            let bounds = Bounds { is_estimate, ..Bounds::shown_by(score, window, code, (self.depth - ply) as u8) };
            table.store(self.table_key(self.depth - ply), ply, bounds);
        }
        self.note(score, window.bound_of(score));
        score
    }

    /// Gives the root its value and line, for an algorithm that does not build them on its way up.
    pub fn set_root_pv(&mut self, score: Score, line: Vec<G::Move>) -> Score {
        self.lines[0] = line;
        score
    }

    /// Moves the cursor to the node that these child numbers lead to from the root.
    pub fn walk_to(&mut self, address: &[u16]) -> &mut Self {
        let shared =
            self.stack[1..].iter().zip(address).take_while(|&(entry, &number)| entry.number == Some(number)).count();
        while self.ply() > shared {
            self.unmake_move();
        }
        for &number in &address[shared..] {
            self.make_move(self.moves()[usize::from(number)], Some(number));
        }
        self
    }

    pub fn moves_to(&mut self, address: &[u16]) -> Vec<G::Move> {
        (0..address.len()).map(|ply| self.walk_to(&address[..ply]).moves()[usize::from(address[ply])]).collect()
    }

    /// Records for `trace` that a best-first search has solved the node at `address`. The score may come from elsewhere
    /// in the strategy, so it says only that the maximiser gets at least as much.
    pub fn note_value(&mut self, address: &[u16], score: Score) {
        if self.record.is_some() {
            let bound = if address.len().is_multiple_of(2) { Bound::Lower } else { Bound::Upper };
            self.walk_to(address).note(score, bound);
        }
    }

    /// For `trace`, gives the nodes below the cursor the bounds that their leaves imply. A best-first search never
    /// works them out for the strategies that it drops.
    pub fn back_up_record(&mut self) -> Result<(), Halt> {
        let (index, moves) = (self.top().recorded, self.moves());
        let mut is_complete = true;
        for mv in moves.into_iter().take(if self.ply() < self.depth { usize::MAX } else { 0 }) {
            match self.record.as_ref().and_then(|record| record.child(index, mv.code())) {
                Some(_) => self.visit(mv, Self::back_up_record)?,
                None => is_complete = false,
            }
        }
        if let Some(record) = self.record.as_mut().filter(|_| self.stack.len() <= self.depth) {
            record.back_up(index, is_complete);
        }
        Ok(())
    }

    /// Stops the search if `bytes`, beside the stored trees, would not fit.
    pub fn check_memory(&mut self, bytes: usize, overflow: Halt) -> Result<(), Halt> {
        let trees = self.record.iter().chain(self.guide.iter().map(|(guide, _)| guide));
        if bytes + trees.map(SearchTree::bytes).sum::<usize>() > self.memory {
            return Err(overflow);
        }
        Ok(())
    }

    fn make_move(&mut self, mv: G::Move, number: Option<u16>) {
        let parent = &self.stack[self.stack.len() - 1];
        let position = parent.position.after(mv);
        self.evaluator.push(&parent.position, Some(mv), &position);
        self.path.push(&parent.position);
        let recorded = self.record.as_mut().map_or(0, |record| record.enter(parent.recorded, mv.code()));
        let guided =
            self.guide.as_ref().zip(parent.guided).and_then(|((guide, _), index)| guide.child(index, mv.code()));
        let (code, estimates_before) = (mv.code(), self.estimates);
        self.stack.push(StackEntry { position, code, number, recorded, guided, estimates_before });
    }

    fn unmake_move(&mut self) {
        self.stack.pop();
        self.path.pop();
        self.evaluator.pop();
    }

    fn note(&mut self, score: Score, bound: Bound) {
        let index = self.top().recorded;
        if let Some(record) = &mut self.record {
            record.note(index, score, bound);
        }
    }

    fn log(&mut self, event: Event) {
        let index = self.top().recorded;
        if let Some(events) = &mut self.events {
            events.push((index, event));
        }
    }

    fn killer_index(&self) -> usize {
        2 * usize::from(self.top().code) + self.position().mover().index()
    }

    /// The remaining depth is part of the key, because a deeper result would change the minimax value.
    fn table_key(&self, depth: usize) -> u64 {
        mix(self.path.key_within(self.position(), depth) ^ depth as u64)
    }

    /// The table's entry from a search that was `shallower` by so many plies.
    fn probe_table(&self, shallower: usize) -> Option<Bounds> {
        self.table?.probe(self.table_key(self.depth.checked_sub(self.ply() + shallower)?), self.ply())
    }
}
