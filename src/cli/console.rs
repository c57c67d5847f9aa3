//! Messages of the commands whose real result is a file.
//!
//! Such a command goes on when nobody reads its messages, so that `| head -1` cannot lose the file.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_STDOUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// If the command's file goes to stdout, its messages go to stderr from now on.
pub fn make_way_for(output: &Path) {
    IS_STDOUT_TAKEN.store(["/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&output), Relaxed);
}

/// A line on stdout.
pub fn say(line: impl Display) {
    if IS_STDOUT_TAKEN.load(Relaxed) {
        return remark(line);
    }
    let _ = writeln!(io::stdout(), "{line}");
}

/// A line on stderr. Unlike `eprintln!`, it does not panic when that is closed.
pub fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
