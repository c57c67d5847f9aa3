//! Reviewing every move of a game, several stretches of it at a time.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{ReviewedMove, Reviewer};
use crate::records::GameRecord;
use crate::runtime::search_thread;

/// The moves in one stretch. Longer stretches would share more between their searches, and keep fewer cores busy.
/// The length must not depend on the number of cores, or the marks would too.
const STRETCH: usize = 12;

/// Reviews the main line with one thread for each reviewer, and returns the moves in the order of play.
///
/// As each move's review begins, `progress` is told how many have begun before it, and how many there are in all.
pub fn review_game(
    reviewers: &mut [Reviewer],
    record: &GameRecord,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<Vec<ReviewedMove>, String> {
    let played: Vec<_> = (0..record.moves.len()).filter(|&index| !record.moves[index].is_verbatim).collect();
    let jobs: Vec<_> = played.chunks(STRETCH).map(|stretch| (stretch, OnceLock::new())).collect();
    let (next, begun) = (AtomicUsize::new(0), AtomicU64::new(0));
    let begin_move = || progress(begun.fetch_add(1, Relaxed), played.len() as u64);
    let work = |reviewer: &mut Reviewer| {
        while let Some((stretch, result)) = jobs.get(next.fetch_add(1, Relaxed)) {
            result.get_or_init(|| reviewer.review(record, stretch, &begin_move));
        }
    };
    std::thread::scope(|scope| {
        let spawn = |reviewer| search_thread().spawn_scoped(scope, move || work(reviewer)).map(drop);
        reviewers.iter_mut().take(jobs.len()).try_for_each(spawn).map_err(|error| error.to_string())
    })?;
    let stretches: Result<Vec<_>, _> = jobs.into_iter().filter_map(|(_, result)| result.into_inner()).collect();
    Ok(stretches?.into_iter().flatten().collect())
}
