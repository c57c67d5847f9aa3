//! `secateur "genfens N seed S book B" quit`: random openings, as OpenBench asks for them.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::Args;

use super::{Failure, about_file, console};
use crate::engine::{Engine, GameId, Limits};
use crate::model::{Random, Style};
use crate::records::suite::Case;

const RANDOM_PLIES: usize = 8;
/// An opening that a quick search scores beyond this is already decided.
const MOST_LEAD: i32 = 200;
const SEARCH_NODES: u64 = 3000;
const MOST_TRIES: usize = 1000;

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

/// The program's arguments. OpenBench passes the subcommand and its request as one, which is cut in two here.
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

/// Plays random moves from `start`, and tells whether the game is still open.
fn try_opening(engine: &mut Engine, start: &Case, random: &mut Random) -> Result<bool, Failure> {
    engine.use_style(start.style.unwrap_or(Style::PLAIN));
    engine.set_position(start.start.as_deref(), &start.moves)?;
    for _ in 0..RANDOM_PLIES + random.below(2) {
        let moves = engine.position()?.legal_moves();
        let Some(mv) = moves.get(random.below(moves.len())) else { return Ok(false) };
        engine.play(mv)?;
    }
    let answer = engine.search(&Limits { nodes: Some(SEARCH_NODES), ..Limits::default() });
    let is_level = answer.info.variations.first().is_some_and(|line| line.score.0.abs() <= MOST_LEAD);
    Ok(is_level && engine.position()?.result().is_none())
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
    let (mut engine, mut random) = (Engine::new(game), Random::new(seed));
    engine.set_option("Hash", "1")?;
    for _ in 0..count {
        let attempt = |_| {
            let start = book.as_ref().map(|cases| &cases[random.below(cases.len())]);
            try_opening(&mut engine, start.unwrap_or(&Case::default()), &mut random)
        };
        let found = (0..MOST_TRIES).map(attempt).find(|outcome| !matches!(outcome, Ok(false)));
        found.ok_or("random moves lead to no level position")??;
        writeln!(io::stdout(), "info string genfens {}", engine.position()?.text())?;
    }
    Ok(())
}
