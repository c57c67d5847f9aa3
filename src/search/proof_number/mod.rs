//! Proof-number search: always work on the leaf that would do most to settle the question.
//!
//! Victor Allis, Maarten van der Meulen and Jaap van den Herik, "Proof-Number Search", 1994, in the
//! depth-first form of Ayumu Nagai's thesis (df-pn, 2002), with the wider thresholds of Jakub
//! Pawlewicz and Łukasz Lew (2007).
//!
//! A question is "does the mover get at least `goal`?". A node's key covers every earlier position
//! that could come back, so no result is ever carried to a path where it does not hold. Only `mate.rs`
//! can do without that.

mod lines;
pub mod mate;
mod numbers;
mod record;
mod table;

use std::sync::atomic::Ordering::Relaxed;

use super::{Line, Progress, SearchResult, Searched, Task};
use crate::model::{Game, MAX_PLY, Move, Outcome, Path, Tactics, best_first, mix};
use crate::runtime::Meter;
use crate::solver::Unproven;
use crate::table::{OutOfMemory, Store};
use numbers::Child;
pub use numbers::{INFINITE, Numbers};
pub use record::Record;
use table::{Question, Table};

type Children<G> = Vec<Child<<G as Game>::Move>>;

struct Search<'a, G: Tactics> {
    task: &'a Task<'a, G>,
    table: &'a Table,
    meter: Meter<'a>,
    most_nodes: u64,
    path: Path,
    /// A line this long counts as drawn. After that has happened, only wins and losses are proven.
    horizon: usize,
    has_met_horizon: bool,
    /// The lines to show while the search lasts, and when to show them next.
    provisional: Vec<Line<G::Move>>,
    next_report: u64,
    record: Option<Record>,
    /// In a mate search, the keys of the positions that the game's history makes draws. Repetitions within a line are then
    /// ignored, since the quickest mate has none, so a result holds on every path.
    drawing: Option<&'a [u64]>,
    /// Other threads are searching the same tree.
    is_parallel: bool,
    /// For each of the last two plies, the code of the move that last answered yes there.
    killers: [u16; 2],
    /// Lists that earlier nodes have finished with, which saves an allocation at each node.
    spare_lists: Vec<Children<G>>,
}

/// Gets the table ready before the clock runs.
pub fn warm_up(store: &mut Store) -> Result<(), OutOfMemory> {
    store.get_or_build(Table::within).map(|table| table.warm_up())
}

pub fn search<G: Tactics>(task: &Task<G>, store: &mut Store) -> Searched<G> {
    store.clear();
    let phase = task.control.phase();
    let mut search = Search::new(task, store.get_or_build(Table::within)?, phase.meter());
    let (mut moves, mut lines) = (task.moves.to_vec(), Vec::new());
    while lines.len() < task.line_count()
        && let Ok(line) = search.solve(&moves)
    {
        moves.retain(|&mv| mv != line.moves[0]);
        lines.push(line);
    }
    best_first(&mut lines, |line| line.score.0);
    let proof = lines.first().map(|line| line.score.outcome::<G>());
    let is_proven = lines.len() == task.line_count() || !task.goal.solve;
    let unproven = search.provisional.iter().filter(|line| moves.contains(&line.moves[0]));
    lines.extend(unproven.take(task.line_count() - lines.len()).cloned());
    Ok(SearchResult { proof: proof.filter(|_| is_proven), ..SearchResult::new(lines, search.table.hashfull()) })
}

/// Searches one question, whether the mover wins, as far as the task's limit allows. Also returns whether a line was
/// too long to follow.
pub fn trace<G: Tactics>(task: &Task<G>, store: &mut Store) -> Result<(Record, bool), OutOfMemory> {
    let phase = task.control.phase();
    let mut search = Search::new(task, store.get_or_build(Table::within)?, phase.meter());
    let blank = || Record::new(Numbers { proof: 1, disproof: task.moves.len() as u32, plies: 0 });
    search.record = Some(blank());
    // A search that was stopped has its picture too.
    let _ = search.prove(task.root, task.moves, 1, 0);
    Ok((search.record.unwrap_or_else(blank).finish(), search.has_met_horizon))
}

/// The opponent's question that has the opposite answer.
fn opposite(goal: i32) -> i32 {
    1 - goal
}

impl<'a, G: Tactics> Search<'a, G> {
    fn new(task: &'a Task<'a, G>, table: &'a Table, meter: Meter<'a>) -> Self {
        Self {
            task,
            table,
            meter,
            most_nodes: task.goal.depth_as_nodes().unwrap_or(u64::MAX),
            path: task.path.clone(),
            horizon: task.goal.mate.map_or(MAX_PLY, |moves| MAX_PLY.min(2 * moves as usize)),
            has_met_horizon: false,
            provisional: task.one_ply(),
            next_report: 1000,
            record: None,
            drawing: None,
            is_parallel: false,
            killers: [0; _],
            spare_lists: Vec::new(),
        }
    }

    /// Searches until the question is answered, and returns the children with their numbers.
    fn prove(&mut self, position: &G, moves: &[G::Move], goal: i32, ply: usize) -> Result<Children<G>, Unproven> {
        let mut children = self.expand(position, moves, goal, ply)?;
        self.explore(position, &mut children, goal, ply, Numbers::SETTLED)?;
        Ok(children)
    }

    /// Works below `position` until one of its numbers reaches its `limit`.
    fn explore(
        &mut self,
        position: &G,
        children: &mut Children<G>,
        goal: i32,
        ply: usize,
        limit: Numbers,
    ) -> Result<Numbers, Unproven> {
        loop {
            let numbers = Numbers::of_parent(children);
            if numbers.is_settled() || numbers.proof >= limit.proof || numbers.disproof >= limit.disproof {
                return Ok(numbers);
            }
            let (best, threshold) = self.select(children);
            let mut child_limit = Numbers {
                proof: (limit.disproof - numbers.disproof).saturating_add(children[best].numbers.proof),
                disproof: limit.proof.min(threshold).max(children[best].numbers.disproof + 1),
                plies: 0,
            };
            if ply == 0 {
                self.report(children[best].mv, goal);
                // Coming back to the root now and then keeps the reports fresh.
                let fresh = children[best].numbers.disproof.saturating_mul(2).saturating_add(8);
                child_limit.disproof = child_limit.disproof.min(fresh);
            }
            self.path.push(position);
            self.record.iter_mut().for_each(|record| record.descend(best));
            let question = self.question(children[best].key, opposite(goal), ply + 1);
            let visitors = self.is_parallel.then(|| self.table.visitors(question.key));
            visitors.inspect(|count| _ = count.fetch_add(1, Relaxed));
            let visited = self.visit(&position.after(children[best].mv), question, ply + 1, child_limit);
            visitors.inspect(|count| _ = count.fetch_sub(1, Relaxed));
            if self.is_parallel {
                self.look_up(children, goal, ply);
            }
            children[best].numbers = visited?;
            self.record.iter_mut().for_each(Record::ascend);
            self.path.pop();
        }
    }

    /// The most-proving child, and the disproof number at which it would no longer be that.
    #[inline]
    fn select(&self, children: &[Child<G::Move>]) -> (usize, u32) {
        let (mut best, mut least, mut second) = (0, INFINITE, INFINITE);
        for (index, Child { key, numbers, .. }) in children.iter().enumerate() {
            // Virtual numbers (Kaneko, 2010): a child looks costlier for each thread below it, so the threads spread out.
            let visitors = if self.is_parallel { self.table.visitors(*key).load(Relaxed) } else { 0 };
            let cost = numbers.disproof.saturating_mul(1 + u32::from(visitors));
            let cost = if numbers.proof == 0 { INFINITE } else { cost.min(INFINITE - 1) };
            second = second.min(cost.max(least));
            if cost < least {
                (best, least) = (index, cost);
            }
        }
        // The 1 + ε trick: a threshold past the runner-up keeps the search from thrashing between the two. A mate search
        // has a horizon to keep it from going astray, so it can afford a wider one.
        let slack = if self.drawing.is_some() { second } else { second / 4 };
        (best, second.saturating_add(slack).saturating_add(1))
    }

    fn visit(&mut self, position: &G, question: Question, ply: usize, limit: Numbers) -> Result<Numbers, Unproven> {
        let nodes_before = self.meter.nodes();
        let numbers = if question.depth <= 2 {
            self.search_last_plies(position, question.goal, ply)?
        } else {
            let mut children = self.expand(position, &self.path.relevant_moves(position), question.goal, ply)?;
            let numbers = self.explore(position, &mut children, question.goal, ply, limit)?;
            self.spare_lists.push(children);
            numbers
        };
        self.table.store(question, numbers, self.meter.nodes() - nodes_before);
        Ok(numbers)
    }

    fn expand(&mut self, position: &G, moves: &[G::Move], goal: i32, ply: usize) -> Result<Children<G>, Unproven> {
        let mut children = self.spare_lists.pop().unwrap_or_default();
        children.clear();
        self.path.push(position);
        for &mv in moves {
            if self.meter.nodes() >= self.most_nodes {
                return Err(Unproven::Stopped);
            }
            self.meter.tick()?;
            let child = position.after(mv);
            let numbers = self.initial_numbers(&child, opposite(goal), ply + 1);
            let key = if numbers.is_settled() { 0 } else { self.key(&child, opposite(goal), ply + 1) };
            self.table.prefetch(key);
            children.push(Child { mv, key, numbers });
        }
        self.look_up(&mut children, goal, ply);
        if self.record.is_some() {
            self.record_children(&children, goal, ply);
        }
        self.path.pop();
        Ok(children)
    }

    /// Gives the unsettled children the numbers that the table has for them.
    #[inline]
    fn look_up(&self, children: &mut [Child<G::Move>], goal: i32, ply: usize) {
        for child in children.iter_mut().filter(|child| !child.numbers.is_settled()) {
            child.numbers =
                self.table.probe(self.question(child.key, opposite(goal), ply + 1)).unwrap_or(child.numbers);
        }
    }

    #[cold]
    fn record_children(&mut self, children: &[Child<G::Move>], goal: i32, ply: usize) {
        let node = |child: &Child<G::Move>| {
            let stored = self.table.probe(self.question(child.key, opposite(goal), ply + 1));
            record::Node::new(child.mv.code(), child.numbers, stored.is_some())
        };
        let nodes = children.iter().map(node).collect();
        if let Some(record) = &mut self.record {
            record.expand(nodes);
        }
    }

    #[inline(always)]
    fn initial_numbers(&mut self, position: &G, goal: i32, ply: usize) -> Numbers {
        // A no must refute every move, so a cramped position is the likelier to give one. In gomoku that is a position
        // under threat, so the search follows the threats first.
        let moves = if G::HAS_REMOTE_MOVES { self.path.relevant_moves(position).len() } else { position.count_moves() };
        let ending = if moves == 0 || G::HAS_REMOTE_MOVES { position.outcome() } else { None };
        match ending.or_else(|| self.is_drawn(position, ply).then_some(Outcome::Draw)) {
            Some(Outcome::Margin(margin)) => return Numbers::answer(margin >= goal),
            Some(outcome) => return Numbers::answer(outcome.sign() >= goal),
            None => {}
        }
        let evident = position.evident_mate().and_then(|mate| Some((mate.0.signum(), mate.plies_to_end()?)));
        if let Some((sign, plies)) = evident.filter(|(_, plies)| ply + plies <= self.horizon) {
            return Numbers { plies: plies as u16, ..Numbers::answer(sign >= goal) };
        }
        Numbers { proof: 1, disproof: moves as u32, plies: 0 }
    }

    fn outcome(&mut self, position: &G, ply: usize) -> Option<Outcome> {
        position.outcome().or_else(|| self.is_drawn(position, ply).then_some(Outcome::Draw))
    }

    #[inline(always)]
    fn is_drawn(&mut self, position: &G, ply: usize) -> bool {
        let is_drawn = match self.drawing {
            Some(drawing) => position.is_drawn() || drawing.contains(&position.repetition_key()),
            None => self.path.is_drawn_within(position, ply + 1),
        };
        self.has_met_horizon |= !is_drawn && ply >= self.horizon;
        is_drawn || ply >= self.horizon
    }

    #[inline(always)]
    fn key(&self, position: &G, goal: i32, ply: usize) -> u64 {
        let room = if self.horizon < MAX_PLY { self.horizon - ply } else { 0 };
        if self.drawing.is_some() {
            // A move counter matters only if it can run out before the horizon.
            let counter = Some(position.plies_to_draw()).filter(|&plies| plies <= room).unwrap_or(MAX_PLY);
            return mix(position.key() ^ ((goal as u64) << 8 | counter as u64));
        }
        mix(self.path.key_within(position, usize::MAX) ^ ((goal as u64) << 8 | room as u64))
    }

    /// Only a mate search shares results among depths. Any other has the depth in its keys.
    #[inline(always)]
    fn question(&self, key: u64, goal: i32, ply: usize) -> Question {
        Question { key, goal, depth: if self.drawing.is_some() { (self.horizon - ply) as u8 } else { u8::MAX } }
    }

    /// While a win is sought, the move being tried is the likeliest to give it.
    fn report(&mut self, mv: G::Move, goal: i32) {
        if self.meter.nodes() < self.next_report {
            return;
        }
        self.next_report = self.meter.nodes() + self.meter.nodes().min(2_000_000);
        if self.task.line_count() == 1 && goal <= 1 {
            self.provisional = Task { moves: &[mv], ..*self.task }.one_ply();
        }
        self.meter.report();
        (self.task.report)(Progress::Lines { lines: &self.provisional, hashfull: self.table.hashfull() });
    }
}
