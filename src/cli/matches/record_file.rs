//! The file that a tournament's games are added to, and that `--resume` reads.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::arena::{EVENT, FinishedGame, Identity, LeftOut, Standings, Totals, Tournament};
use crate::cli::console::{self, remark};
use crate::cli::{Failure, about_file};
use crate::model::Style;
use crate::records::append::{RecordFile, length_without_torn_record};
use crate::runtime::output;

pub struct TournamentFile<'a> {
    path: &'a Path,
    file: RecordFile,
    identity: Identity<'a>,
    _lock: Option<File>,
}

impl<'a> TournamentFile<'a> {
    /// If the tournament is `resumed`, the file's games are added to those standings. A refused file is left unchanged.
    pub fn open(path: &'a Path, tournament: &'a Tournament, resumed: Option<&mut Standings>) -> Result<Self, Failure> {
        let (identity, is_resumed) = (Identity::of(tournament), resumed.is_some());
        let is_stream = output::is_stream(path) || output::is_stdout(path);
        let mut held = if is_stream { None } else { lock(path, is_resumed)? };
        match resumed {
            Some(_) if is_stream => return Err(about_file(path)("--resume needs a file that can be read again")),
            Some(standings) => resume(path, tournament, &identity, standings).map_err(about_file(path))?,
            None if is_stream => {}
            None => {
                if identity.would_repeat(tournament.game.source(path, Style::PLAIN, &[]).games().into_iter().flatten())
                {
                    remark(format_args!(
                        "warning: {} already holds games between these engines from these openings, and they will be \
                         played again. Add --resume to go on from them, or choose another --seed for new games.",
                        path.display()
                    ));
                }
            }
        }
        let names: Vec<_> = tournament.engines.iter().map(|engine| engine.name.as_str()).collect();
        let file = tournament.game.record_file(path, &names).map_err(about_file(path))?;
        if held.is_none() && !is_stream {
            held = lock(path, is_resumed)?;
        }
        console::make_way_for(path);
        Ok(Self { path, file, identity, _lock: held })
    }

    pub fn add(&mut self, game: &mut FinishedGame) -> Result<(), Failure> {
        game.record.comment = Some(self.identity.comment(game));
        self.file.add(&game.text()?).map_err(about_file(self.path))
    }
}

/// Several matches may add to one file, but one that resumes would play the others' games again, and so must be alone.
/// Locks on Windows would also shut out the programs that only read the file, so none is taken there.
fn lock(path: &Path, is_resumed: bool) -> Result<Option<File>, Failure> {
    let Some(file) = File::open(path).ok().filter(|_| cfg!(unix)) else { return Ok(None) };
    match if is_resumed { file.try_lock() } else { file.try_lock_shared() } {
        Err(TryLockError::WouldBlock) => Err(about_file(path)("another match is still adding games to this file")),
        _ => Ok(Some(file)),
    }
}

fn resume(path: &Path, tournament: &Tournament, identity: &Identity, standings: &mut Standings) -> Result<(), Failure> {
    let name = path.display();
    if !path.exists() {
        remark(format_args!("{name} does not exist yet, so the tournament starts from its first game"));
        return Ok(());
    }
    let length = length_without_torn_record(path, tournament.game.conventions().syntax, EVENT)?;
    // A file with no games is either empty, or is refused for its format when it is opened for writing.
    let entries = tournament.game.source(path, Style::PLAIN, &[]).games_within(length).into_iter().flatten();
    let LeftOut { foreign, duplicates, damaged } = identity.resume(entries, standings)?;
    if length < path.metadata()?.len() {
        File::options().write(true).open(path)?.set_len(length)?;
        remark(format_args!("{name}: its last game broke off, and has been removed"));
    }
    let from = damaged
        .first()
        .map_or(String::new(), |line| format!("records from line {line} on that are damaged or unfinished"));
    for (count, what) in [
        (foreign, "games that are not marked as this tournament's"),
        (duplicates, "games that were played a second time"),
        (damaged.len() as u64, &from),
    ] {
        if count > 0 {
            remark(format_args!("warning: {name}: not counting {what} ({count})"));
        }
    }
    remark(format_args!("resuming after {} games", standings.sum(Totals::games)));
    Ok(())
}
