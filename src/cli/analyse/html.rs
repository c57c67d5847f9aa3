//! The file of `analyse --html`. Whatever could stand in its way is found before the searching starts.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use same_file::Handle;

use super::Game;
use crate::records::suite::Source;
use crate::review::page::{MOST_GAMES, MOST_MOVES, Page};
use crate::runtime::output;

/// Fails if the page could not be written, or would take the place of the standard output or of anything but a page.
pub fn check(path: &Path, source: &Source) -> Result<(), String> {
    // Opening a FIFO would wait for its writer, so only an ordinary file is compared.
    let is_stdin = || path.is_file() && Handle::from_path(path).ok() == Handle::stdin().ok();
    let is_input = if source.is_stdin() { is_stdin() } else { output::is_same(path, source.path) };
    let cause = match output::check(path) {
        _ if output::is_stdout(path) => "the records go there; give the page a file of its own".into(),
        _ if is_input => "the page would replace the games; write to another file".into(),
        _ if path.is_file() && !is_page_or_empty(path).unwrap_or(false) => {
            "will not overwrite a file that is not an HTML page".into()
        }
        Err(error) => error.to_string(),
        Ok(()) => return Ok(()),
    };
    Err(format!("--html {}: {cause}", path.display()))
}

fn is_page_or_empty(path: &Path) -> io::Result<bool> {
    const DOCTYPE: &[u8] = b"<!doctype html";
    let mut head = Vec::new();
    File::open(path)?.take(DOCTYPE.len() as u64).read_to_end(&mut head)?;
    Ok(head.is_empty() || head.eq_ignore_ascii_case(DOCTYPE))
}

/// Reads all the games, but no further than it takes to see that they are too many for one page.
pub fn read_all(games: impl Iterator<Item = Game>, source: &Source) -> Result<Vec<Game>, String> {
    let (mut all, mut moves) = (Vec::new(), 0);
    for game in games {
        moves += game.record.as_ref().map_or(0, |record| record.moves.len());
        all.push(game);
        if all.len() > MOST_GAMES || moves > MOST_MOVES {
            return Err(format!(
                "--html: a page holds at most {MOST_GAMES} games and {MOST_MOVES} moves, and {} has more; \
                 split it, or leave out --html",
                source.name()
            ));
        }
    }
    Ok(all)
}

pub fn write(path: &Path, page: &Page) -> Result<(), String> {
    output::write(path, page.html().as_bytes()).map_err(|error| format!("--html {}: {error}", path.display()))
}
