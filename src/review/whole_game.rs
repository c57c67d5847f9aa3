//! Reviewing every move of a game, several moves at a time.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{ReviewedMove, Reviewer};
use crate::records::GameRecord;
use crate::runtime::search_thread;

/// Reviews the main line with one thread for each reviewer, and returns the moves in the order of play.
///
/// As each review begins, `progress` is told how many have begun before it, and how many there are in all.
pub fn review_game(
    reviewers: &mut [Reviewer],
    record: &GameRecord,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<Vec<ReviewedMove>, String> {
    let played = (0..record.moves.len()).filter(|&index| !record.moves[index].is_verbatim);
    let jobs: Vec<_> = played.map(|index| (index, OnceLock::new())).collect();
    let next = AtomicUsize::new(0);
    let work = |reviewer: &mut Reviewer| loop {
        let job = next.fetch_add(1, Relaxed);
        let Some((index, result)) = jobs.get(job) else { break };
        progress(job as u64, jobs.len() as u64);
        result.get_or_init(|| reviewer.review(record, *index));
    };
    std::thread::scope(|scope| {
        let spawn = |reviewer| search_thread().spawn_scoped(scope, move || work(reviewer)).map(drop);
        reviewers.iter_mut().take(jobs.len()).try_for_each(spawn).map_err(|error| error.to_string())
    })?;
    jobs.into_iter().filter_map(|(_, result)| result.into_inner()).collect()
}
