//! The output of a command that works through a file: its results, its complaints, and a progress bar.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::remark;

pub struct FileReport {
    bar: ProgressBar,
    file: String,
    /// The errors that have been printed. An unsuitable option would otherwise be reported at every search.
    complaints: HashSet<String>,
}

impl FileReport {
    /// `size` is the file's length in bytes, which a stream does not have. The bar shows only on a terminal.
    pub fn new(file: String, size: Option<u64>) -> Self {
        let template = if size.is_some() { "{wide_bar} {msg}, {eta} left" } else { "{spinner} {msg}" };
        let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::new(size.unwrap_or(u64::MAX)).with_style(style).with_message("starting");
        bar.tick();
        Self { bar, file, complaints: HashSet::new() }
    }

    pub fn advance(&self, bytes: u64, done: impl Display) {
        if !self.bar.is_hidden() {
            self.bar.set_position(bytes);
            self.bar.set_message(done.to_string());
        }
    }

    pub fn print(&self, text: &str) -> io::Result<()> {
        self.bar.suspend(|| io::stdout().write_all(text.as_bytes()))
    }

    pub fn remark(&self, line: impl Display) {
        self.bar.suspend(|| remark(line));
    }

    pub fn complain(&self, line: usize, cause: impl Display) {
        self.remark(format_args!("error: {}, line {line}: {cause}", self.file));
    }

    pub fn warn(&self, line: usize, cause: impl Display) {
        self.remark(format_args!("warning: {}, line {line}: {cause}", self.file));
    }

    pub fn complain_once(&mut self, line: usize, cause: &str) {
        if self.complaints.insert(cause.into()) {
            self.complain(line, cause);
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
