//! Monte Carlo tree search.
//!
//! UCT is from Kocsis and Szepesvári, "Bandit Based Monte-Carlo Planning" (2006). All threads share one tree,
//! as in Enzenberger and Müller, "A Lock-free Multithreaded Monte-Carlo Tree Search Algorithm" (2009).
//!
//! Start at `simulate.rs` for the algorithm; `selection.rs` has the formulas, and `bounds.rs` the proofs. The game
//! evaluates the leaves, through [`Mcts`].

mod bounds;
mod cache;
pub mod gumbel;
mod lines;
mod memory;
mod node;
mod selection;
mod simulate;
mod snapshot;
mod timing;
mod tree;

use std::time::Duration;

use super::{Goal, Line, Progress, SearchResult, Searched, Task};
use crate::model::{Depth, Mcts, Notation, Random};
use crate::runtime::Meter;
use crate::table::{OutOfMemory, Store};
use memory::Memory;
use node::Stats;
use simulate::Simulator;
pub use snapshot::Snapshot;
use timing::Race;
use tree::Tree;

/// The simulations between the main thread's looks at the clock: without a policy, and with one, which is slower.
const STRIDES: [u64; 2] = [50, 5];
const MIN_REPORT_GAP: Duration = Duration::from_millis(100);
const MAX_REPORT_GAP: Duration = Duration::from_millis(500);

/// Gets the tree's memory ready before the clock runs.
pub fn warm_up<G: Mcts + Notation>(store: &mut Store) -> Result<(), OutOfMemory> {
    store.get_or_build(Memory::<G>::within).map(Memory::warm_up)
}

pub fn search<G: Mcts + Notation>(task: &Task<G>, store: &mut Store) -> Searched<G> {
    let search = Search::new(task, store.get_or_build(Memory::<G>::within)?.prepare(task));
    let phase = task.control.phase();
    let help = |thread| {
        let (mut simulator, mut meter) = (search.simulator(thread), phase.meter());
        while search.is_open() && meter.tick().is_ok() {
            simulator.simulate(None);
        }
    };
    let seldepth = task.pool.work(&phase, help, || search.run_main(phase.meter()));
    Ok(search.result(seldepth))
}

/// Searches in a fresh `store`, and returns the tree and the search's notes.
pub fn trace<G: Mcts + Notation>(task: &Task<G>, store: &mut Store) -> Result<(Snapshot, Vec<String>), OutOfMemory> {
    let notes = search(task, store)?.notes;
    let tree = &store.get_or_build(Memory::<G>::within)?.tree;
    Ok((Snapshot::of(tree, tree.root()), notes))
}

/// Whether only a proof can end the search, which a tree that has stopped growing will not find.
fn seeks_proof(goal: Goal) -> bool {
    goal.solve || goal.mate.is_some()
}

struct Search<'a, G: Mcts> {
    task: &'a Task<'a, G>,
    memory: &'a Memory<G>,
    tree: &'a Tree,
    /// The root's visits from earlier searches.
    inherited: u32,
    /// The root's visits at which the goal is reached.
    enough: u32,
}

impl<'a, G: Mcts> Search<'a, G> {
    fn new(task: &'a Task<'a, G>, memory @ Memory { tree, .. }: &'a Memory<G>) -> Self {
        let inherited = tree.root().stats().visits();
        let room = u64::from(Stats::MOST_VISITS - inherited);
        let wanted = task.goal.depth_as_nodes().into_iter().chain(task.goal.nodes).fold(room, u64::min);
        Self { task, memory, tree, inherited, enough: inherited + wanted as u32 }
    }

    fn simulator(&self, thread: usize) -> Simulator<'a, G> {
        let random = Random::stream(self.task.seed, u64::from(self.inherited) << 32 | thread as u64);
        Simulator::new(self.task, self.memory, random)
    }

    fn playouts(&self) -> u64 {
        (self.tree.root().stats().visits() - self.inherited).into()
    }

    fn depth(&self) -> Depth {
        (self.playouts() / Goal::NODES_AT_DEPTH_ONE).isqrt() as Depth
    }

    fn is_open(&self) -> bool {
        let root = self.tree.root();
        let is_stuck = seeks_proof(self.task.goal) && self.tree.is_full();
        root.stats().visits() < self.enough && !root.bounds().is_exact() && !is_stuck
    }

    /// Simulates as a helper does, and also reports and watches the game clock. Returns the seldepth.
    fn run_main(&self, mut meter: Meter) -> usize {
        let mut simulator = self.simulator(0);
        let (mut reported_depth, mut next_report) = (0, MIN_REPORT_GAP);
        meter.set_grace(1);
        while self.is_open() && meter.tick().is_ok() {
            simulator.simulate(None);
            if !meter.nodes().is_multiple_of(STRIDES[usize::from(G::HAS_POLICY)]) {
                continue;
            }
            let elapsed = self.task.control.elapsed();
            if self.depth() > reported_depth || elapsed >= next_report {
                reported_depth = self.depth();
                next_report = elapsed + (elapsed / 4).clamp(MIN_REPORT_GAP, MAX_REPORT_GAP);
                meter.report();
                let lines = self.lines(simulator.seldepth);
                (self.task.report)(Progress::Lines { lines: &lines, hashfull: self.tree.hashfull() });
                if self.task.goal.is_met_by(lines[0].score) {
                    break;
                }
            }
            if self.is_time_up(elapsed) {
                break;
            }
        }
        simulator.seldepth
    }

    fn is_time_up(&self, elapsed: Duration) -> bool {
        self.task.goal.time.filter(|_| !self.task.control.is_pondering()).is_some_and(|target| {
            let race = Race::among(self.tree.children(self.tree.root()));
            race.is_none_or(|race| race.is_decided(self.playouts(), elapsed, target))
        })
    }

    fn lines(&self, seldepth: usize) -> Vec<Line<G::Move>> {
        lines::best_lines(self.tree, self.task, self.depth().max(1), seldepth)
    }

    fn result(&self, seldepth: usize) -> SearchResult<G::Move> {
        let (root, ranked) = (self.tree.root(), lines::ranked(self.tree, self.tree.root()));
        let is_solved = root.bounds().is_exact();
        let is_unknown =
            |child: &&node::Node| child.stats().visits() == 0 && !G::HAS_POLICY && !child.bounds().is_exact();
        // Without priors, the static score is the better guide until every move has been tried.
        let lines =
            if !is_solved && ranked.iter().any(is_unknown) { self.task.one_ply() } else { self.lines(seldepth) };
        let mut result = SearchResult::new(lines, self.tree.hashfull());
        if is_solved && self.task.goal.solve {
            result.proof = ranked[0].bounds().for_parent().outcome();
        }
        if self.tree.is_full() && !is_solved {
            result.notes.push("Hash is full, so the tree stopped growing; this is the best move so far".into());
        }
        result
    }
}
