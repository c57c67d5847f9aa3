//! The selective search: principal variation search (PVS) with pruning, reductions and extensions.
//!
//! Start at `node.rs` for the outline; `docs/algorithms.md` lists the techniques file by file. This file runs the
//! threads by Lazy SMP: each thread runs the same search, and they share only the transposition table.

mod deepen;
mod frontier;
mod history;
mod moves;
mod node;
mod picker;
mod prune;
mod quiesce;
mod worker;

use std::time::Duration;

use parking_lot::Mutex;

use super::{SearchResult, Searched, Task};
use crate::model::{Depth, Tactics};
use crate::table::{OutOfMemory, Retained, Store, TranspositionTable};
use history::History;
use worker::Worker;

/// `go mate` up to this many moves searches every line, so that no answer means no mate.
pub const EXHAUSTIVE_MATE: u32 = 4;
/// A search within any one of these limits is small, and leaves the table narrow. See [`TranspositionTable`].
const SMALL_DEPTH: Depth = 10;
const SMALL_NODES: u64 = 500_000;
const SMALL_TIME: Duration = Duration::from_millis(100);

/// What the search keeps from one move to the next.
struct Memory {
    tt: TranspositionTable,
    /// Each thread has its own history, which is allocated when that thread first needs it.
    histories: Vec<Mutex<Option<Box<History>>>>,
}

impl Memory {
    fn within(bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { tt: TranspositionTable::within(bytes)?, histories: Vec::new() })
    }
}

impl Retained for Memory {
    fn forget(&mut self) {
        self.tt.forget();
        self.histories.iter_mut().filter_map(|history| history.get_mut().as_mut()).for_each(|history| history.clear());
    }
}

/// Gets the table ready before the clock runs.
pub fn warm_up(store: &mut Store) -> Result<(), OutOfMemory> {
    store.get_or_build(Memory::within).map(|memory| memory.tt.warm_up())
}

fn is_small<G: Tactics>(task: &Task<G>) -> bool {
    let (goal, control) = (task.goal, task.control);
    let has_small_limit = control.node_limit().is_some_and(|nodes| nodes <= SMALL_NODES)
        || control.time_limit().is_some_and(|time| time <= SMALL_TIME / task.pool.size() as u32);
    goal.depth.is_some_and(|depth| depth <= SMALL_DEPTH)
        || goal.nodes.is_some_and(|nodes| nodes <= SMALL_NODES)
        || has_small_limit && !control.is_pondering()
}

pub fn search<G: Tactics>(task: &Task<G>, store: &mut Store) -> Searched<G> {
    let memory = store.get_or_build(Memory::within)?;
    memory.tt.begin_search();
    if !is_small(task) {
        memory.tt.widen();
    }
    memory.histories.resize_with(task.pool.size(), Mutex::default);

    let phase = task.control.phase();
    let run = |thread: usize| {
        let mut history = memory.histories[thread].lock();
        let history = history.get_or_insert_with(bytemuck::zeroed_box);
        Worker::new(task, &memory.tt, history, phase.meter(), thread == 0).iterative_deepening()
    };
    let helpers_lines = Mutex::new(Vec::new());
    let help = |thread| {
        let best = run(thread).into_iter().next();
        helpers_lines.lock().extend(best);
    };
    let mut lines = task.pool.work(&phase, help, || run(0));

    if let [best] = &mut lines[..] {
        for line in helpers_lines.into_inner() {
            // With more threads than cores, the main thread may have had little of the time.
            let is_far_deeper = line.depth > best.depth + 3 && !best.score.is_win();
            let is_deep_enough = line.depth > best.depth || line.score.is_win();
            if is_far_deeper || is_deep_enough && line.score > best.score {
                *best = line;
            }
        }
    }
    Ok(SearchResult::new(lines, memory.tt.hashfull()))
}
