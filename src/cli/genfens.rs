//! `secateur "genfens N seed S book B" quit`: random openings, as OpenBench asks for them.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::Args;

use super::{Failure, about_file, console};
use crate::arena::level_positions;
use crate::engine::GameId;
use crate::model::Style;
use crate::records::suite::Case;

const EXAMPLES: &str = r#"Examples:
  secateur "genfens 100 seed 1 book None" quit
  secateur --game othello genfens 100 seed 1 book starts.txt"#;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct GenfensArgs {
    /// COUNT seed NUMBER book None|FILE, in one argument or several
    #[arg(value_name = "REQUEST", required = true)]
    words: Vec<String>,
}

/// Returns the program's arguments. OpenBench passes the subcommand and its request as one, which is split here.
pub fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let mut at = 1;
    // Each flag that may come before a subcommand takes a value.
    while let Some(flag) = arguments.get(at).and_then(|word| word.to_str()?.strip_prefix("--")) {
        at += if flag.contains('=') { 1 } else { 2 };
    }
    let line = arguments.get(at).and_then(|line| line.to_str()?.split_once(char::is_whitespace));
    if let Some((name @ "genfens", request)) = line {
        let parts = [name, request].map(OsString::from);
        arguments.splice(at..=at, parts);
    }
    arguments
}

/// A book is any file that `solve` reads.
fn read_book(game: GameId, path: &Path) -> Result<Vec<Case>, Failure> {
    let source = game.source(path, Style::PLAIN, &[]);
    let warn =
        |line, cause| console::remark(format!("warning: {}, line {line}: {cause}; it is left out", source.name()));
    let cases: Vec<_> =
        source.book()?.into_iter().filter_map(|(line, case)| case.map_err(|cause| warn(line, cause)).ok()).collect();
    if cases.is_empty() { Err(about_file(path)("it holds no position that can be read")) } else { Ok(cases) }
}

pub fn run(game: GameId, request: &GenfensArgs) -> Result<(), Failure> {
    let words: Vec<_> =
        ["genfens"].into_iter().chain(request.words.iter().flat_map(|words| words.split_whitespace())).collect();
    let after = |name: &str| words.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1]);
    let number = |name| after(name).and_then(|word| word.parse::<u64>().ok());
    let (Some(count), Some(seed)) = (number("genfens"), number("seed")) else {
        return Err("expected genfens COUNT seed NUMBER book None|FILE".into());
    };
    let book = after("book").filter(|&name| name != "None").map(|name| read_book(game, name.as_ref())).transpose()?;
    for (_, position) in (0..count).zip(level_positions(game, &book.unwrap_or_default(), seed)?) {
        writeln!(io::stdout(), "info string genfens {}", position?.text())?;
    }
    Ok(())
}
