//! A tablebase knows nothing of the game so far, so its quickest win may lead through a position that has already
//! occurred twice. A small negamax over its ranks finds the wins that such a draw spoils or delays.

use std::collections::HashMap;
use std::time::Duration;

use crate::model::{Depth, MAX_PLY, Score, Tablebase, Tactics, best_first};
use crate::runtime::{Meter, Stopped};
use crate::search::Task;

/// The search proper prints nothing until this one ends, so it has these limits even where that one has none.
const MOST_NODES: u64 = 500_000;
const MOST_TIME: Duration = Duration::from_secs(1);
/// The last depth outlasts every move counter, so its result is exact.
const DEPTHS: [Depth; 5] = [1, 3, 7, 15, Depth::MAX];

/// Moves each rank of a root move towards a draw, as far as a third occurrence of a position can force it.
pub fn revise<G: Tactics>(task: &Task<G>, tablebase: &dyn Tablebase<G>, ranks: &mut [(G::Move, Score)]) {
    let seen_twice = task.path.seen_twice(task.root);
    if seen_twice.is_empty() {
        return;
    }
    let nodes = task.control.node_limit().map_or(MOST_NODES, |limit| MOST_NODES.min(limit / 4));
    let time = task.goal.time.or(task.control.time_left()).map_or(MOST_TIME, |time| MOST_TIME.min(time / 4));
    task.control.within(nodes, Some(time), |control| {
        let phase = control.phase();
        let mut search = Negamax { tablebase, seen_twice, known: HashMap::new(), meter: phase.meter() };
        // The opponent's very next move is looked at whatever the limits.
        search.meter.set_grace(ranks.len() as u64);
        let _ = DEPTHS.into_iter().try_for_each(|depth| search.root(task, ranks, depth));
    });
}

struct Negamax<'a, G: Tactics> {
    tablebase: &'a dyn Tablebase<G>,
    seen_twice: Vec<u64>,
    /// The best reply's rank, by the position's key, the plies left on its move counter, and the depth.
    known: HashMap<(u64, usize, Depth), Option<Score>>,
    meter: Meter<'a>,
}

impl<G: Tactics> Negamax<'_, G> {
    /// Revises the moves that could be among the task's best lines. A search that is stopped changes none, as it
    /// would favour the moves that it has not reached.
    fn root(&mut self, task: &Task<G>, ranks: &mut [(G::Move, Score)], depth: Depth) -> Result<(), Stopped> {
        best_first(ranks, |(_, rank)| rank.0);
        let mut revised: Vec<(_, Score)> = Vec::new();
        for &(mv, rank) in &*ranks {
            let better = revised.iter().filter(|(_, earlier)| *earlier > rank.max(Score::DRAW)).count();
            let matters = better < task.line_count();
            revised.push((mv, if matters { self.rank(&task.root.after(mv), rank, depth)? } else { rank }));
        }
        ranks.copy_from_slice(&revised);
        Ok(())
    }

    /// The revised rank of a move that leads to `child`, and to which the tablebase gives `rank`.
    fn rank(&mut self, child: &G, rank: Score, depth: Depth) -> Result<Score, Stopped> {
        if self.seen_twice.contains(&child.repetition_key()) {
            return Ok(Score::DRAW);
        }
        if depth <= 0 || rank.is_estimate() || child.reversible_plies() == 0 {
            return Ok(rank);
        }
        Ok(match self.best_reply(child, depth)? {
            None => rank,
            Some(reply) if reply.is_estimate() => -reply,
            Some(reply) => Score(rank.0.signum() * rank.0.abs().min(reply.0.abs() - 1)),
        })
    }

    fn best_reply(&mut self, position: &G, depth: Depth) -> Result<Option<Score>, Stopped> {
        let depth = depth.min(position.plies_to_draw().min(MAX_PLY) as Depth);
        let key = (position.key(), position.plies_to_draw(), depth);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        self.meter.tick()?;
        let mut replies = self.tablebase.rank_moves(position).unwrap_or_default();
        best_first(&mut replies, |(_, rank)| rank.0);
        let mut best = None;
        for (mv, rank) in replies {
            // A repetition can only lower a win, and raise a loss to a draw.
            if best >= Some(rank.max(Score::DRAW)) {
                break;
            }
            best = best.max(Some(self.rank(&position.after(mv), rank, depth - 1)?));
        }
        Ok(*self.known.entry(key).or_insert(best))
    }
}
