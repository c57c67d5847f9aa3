//! Choosing among moves that the rules call equally drawn.
//!
//! Referees differ on draws by repetition and by move counters, and many play on. So where such a
//! draw is at hand, a short search without those rules first finds the moves that would hold.

use super::auto::{self, Searchable};
use super::{Goal, Task};
use crate::model::{Path, Score, best_first};
use crate::runtime::ThreadPool;
use crate::table::Store;

/// With at least this many plies left on the move counter, the search itself sees what a move gives away.
const NEAR_PLIES: usize = 10;
/// The number of moves to rank where the best one may not draw by the rules.
const RANKED_MOVES: usize = 3;
const MOST_NODES: u64 = 400_000;
/// The ranking search has its own table, since its scores are not true of the real game.
const TABLE_BYTES: usize = 1 << 20;

/// If a draw by rule is near, returns the root moves to search, ordered by how well they hold if play goes on. Of the
/// moves that draw at once, only as many are kept as there are lines to show.
pub fn root_moves<G: Searchable>(task: &Task<G>) -> Option<Vec<G::Move>> {
    let path = task.child_path();
    // No referee plays on after a mate, and nothing can be lost in a dead position.
    let could_go_on = |child: &G| child.outcome().is_none() && !child.with_counters_reset().is_drawn();
    let (mut drawn, mut doubtful) = (Vec::new(), Vec::new());
    for &mv in task.moves {
        let child = task.root.after(mv);
        let is_drawn = path.is_drawn(&child);
        if (is_drawn || child.plies_to_draw() < NEAR_PLIES) && could_go_on(&child) {
            doubtful.push(mv);
            drawn.extend(is_drawn.then_some(mv));
        }
    }
    let is_all_drawn = drawn.len() == task.moves.len();
    // A solver is slower with some moves left out, and a proof matters more than a choice.
    if doubtful.is_empty() || task.moves.len() == 1 || task.goal.solve && !is_all_drawn {
        return None;
    }

    let lines = if drawn.len() == doubtful.len() { task.goal.lines } else { task.goal.lines.max(RANKED_MOVES) };
    let ranked = rank(task, &doubtful, lines, if is_all_drawn { 3 } else { 1 });
    let mut moves = task.moves.to_vec();
    best_first(&mut moves, |mv| match ranked.iter().find(|(ranked, _)| ranked == mv) {
        Some(&(_, score)) => score.0,
        None if doubtful.contains(mv) => -Score::INFINITE.0,
        // If such a move draws, it draws under any referee.
        None => Score::DRAW.0,
    });
    let surplus: Vec<_> = moves.iter().copied().filter(|mv| drawn.contains(mv)).skip(task.goal.lines).collect();
    moves.retain(|mv| !surplus.contains(mv));
    Some(moves)
}

/// The best `lines` of `moves` if play goes on, found with so many `quarters` of the task's limits.
fn rank<G: Searchable>(task: &Task<G>, moves: &[G::Move], lines: usize, quarters: u32) -> Vec<(G::Move, Score)> {
    let nodes = task.control.node_limit().map_or(MOST_NODES, |nodes| MOST_NODES.min(nodes / 4 * u64::from(quarters)));
    let time = task.goal.time.or(task.control.time_limit()).map(|time| time / 4 * quarters);
    let (root, path, pool) = (&task.root.with_counters_reset(), &Path::default(), &ThreadPool::default());
    let goal = Goal { depth: task.goal.depth, lines, ..Goal::default() };
    let best = task.control.within(nodes, time, |control| {
        let task = Task { root, path, moves, goal, control, pool, report: &|_| (), ..*task };
        let result = auto::search(&task, None, &mut Store::within(TABLE_BYTES));
        result.map(|result| result.lines).ok().filter(|lines| !lines.is_empty()).unwrap_or_else(|| task.one_ply())
    });
    best.into_iter().map(|line| (line.moves[0], line.score)).collect()
}
