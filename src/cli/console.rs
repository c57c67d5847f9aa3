//! Messages of the commands whose real result is a file.
//!
//! Such a command goes on when nobody reads its messages, so that `| head -1` cannot lose the file.

use std::fmt::Display;
use std::io::{self, Write};

/// A line on stdout.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// A line on stderr. Unlike `eprintln!`, it does not panic when that is closed.
pub fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
