//! Messages of the commands whose real result is a file.
//!
//! Such a command goes on when nobody reads its messages, so that `| head -1` cannot lose the file.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::model::notation::printable;
use crate::runtime::output;

static IS_STDOUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// If the command's file goes to stdout, its messages go to stderr from now on.
pub fn make_way_for(output: &Path) {
    IS_STDOUT_TAKEN.store(output::is_stdout(output), Relaxed);
}

/// Prints a line on stdout, or on stderr if the file has taken stdout.
pub fn say(line: impl Display) {
    if IS_STDOUT_TAKEN.load(Relaxed) {
        return remark(line);
    }
    let _ = writeln!(io::stdout(), "{line}");
}

/// Prints a line on stderr. Unlike `eprintln!`, it does not panic when stderr is closed.
///
/// A message may hold a name or a word from a file, so every control character but the line break is replaced.
pub fn remark(line: impl Display) {
    let lines: Vec<_> = line.to_string().split('\n').map(printable).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}
