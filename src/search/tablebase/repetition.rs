//! A tablebase knows nothing of the game so far, so its quickest win may lead through a position that has already
//! occurred twice. A small negamax over its ranks finds the wins that such a draw spoils or delays.

use std::collections::HashMap;

use crate::model::{Depth, Score, Tablebase, Tactics, best_first};
use crate::runtime::{Meter, Stopped};
use crate::search::Task;

/// Each node probes all its moves, so this many take from a few milliseconds to a tenth of a second.
const MOST_NODES: u64 = 2000;
const DEEPEST: Depth = 16;

/// Moves each rank of a root move towards a draw, as far as a third occurrence of a position can force it.
pub fn revise<G: Tactics>(task: &Task<G>, tablebase: &dyn Tablebase<G>, ranks: &mut [(G::Move, Score)]) {
    let seen_twice = task.path.seen_twice(task.root);
    if seen_twice.is_empty() {
        return;
    }
    let nodes = task.control.node_limit().map_or(MOST_NODES, |limit| MOST_NODES.min(limit / 4));
    let time = task.goal.time.or(task.control.time_left()).map(|time| time / 4);
    task.control.within(nodes, time, |control| {
        let phase = control.phase();
        let mut search = Negamax { tablebase, seen_twice, known: HashMap::new(), meter: phase.meter() };
        // The opponent's very next move is looked at whatever the limits.
        search.meter.set_grace(ranks.len() as u64);
        let _ = (1..=DEEPEST).try_for_each(|depth| {
            let revised = ranks.iter().map(|&(mv, rank)| search.rank(&task.root.after(mv), rank, depth));
            let revised: Vec<_> = revised.collect::<Result<_, Stopped>>()?;
            ranks.iter_mut().zip(revised).for_each(|((_, rank), revised)| *rank = revised);
            Ok::<_, Stopped>(())
        });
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
    /// The revised rank of a move that leads to `child`, and to which the tablebase gives `rank`.
    fn rank(&mut self, child: &G, rank: Score, depth: Depth) -> Result<Score, Stopped> {
        if self.seen_twice.contains(&child.repetition_key()) {
            return Ok(Score::DRAW);
        }
        if depth == 0 || rank.is_estimate() || child.reversible_plies() == 0 {
            return Ok(rank);
        }
        Ok(match self.best_reply(child, depth)? {
            None => rank,
            Some(reply) if reply.is_estimate() => -reply,
            Some(reply) => Score(rank.0.signum() * rank.0.abs().min(reply.0.abs() - 1)),
        })
    }

    fn best_reply(&mut self, position: &G, depth: Depth) -> Result<Option<Score>, Stopped> {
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
