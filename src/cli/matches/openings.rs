//! The flags that say where a match's games start.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use crate::arena::Openings;
use crate::cli::Failure;
use crate::cli::board_flags::BoardFlags;
use crate::cli::console::remark;
use crate::engine::{GameId, Opening};
use crate::model::{Random, Style};
use crate::records::suite::Case;

#[derive(Args)]
pub struct OpeningFlags {
    /// Any file that `solve` reads; - is stdin [default: random openings that are near level]
    #[arg(long, help_heading = "Openings", value_name = "FILE", conflicts_with_all = ["fen", "board"])]
    openings: Option<PathBuf>,
    /// Start every game from this position
    #[arg(long, help_heading = "Openings", value_name = "TEXT", allow_hyphen_values = true)]
    fen: Option<String>,
    /// Seed of the random openings [default: 1], or of a shuffle of the file's
    #[arg(long, help_heading = "Openings", value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    board: BoardFlags,
}

impl OpeningFlags {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// The status is 1 if some openings could not be read.
    pub fn read(&self, game: GameId, options: &[(String, String)]) -> Result<(Openings, ExitCode), Failure> {
        if game.is_puzzle {
            return Err(game.needs_two_players().into());
        }
        let mut named_games = options.iter().filter(|(name, _)| name.eq_ignore_ascii_case("Game"));
        if named_games.any(|(_, value)| !value.eq_ignore_ascii_case(game.name)) {
            return Err("name the game with --game, not with --option".into());
        }
        let style = game.style_of(options).unwrap_or(Style::PLAIN);
        let source = |path| game.source(path, style, &[]);
        let opening = |case: Case| {
            // An opening may need its own notation, but the rules of a match come from its options alone.
            let style = case.style.filter(|own| own.is_switch()).unwrap_or(style);
            let opening = Opening::of(&case, style);
            opening.check(game).map(|()| opening).map_err(|error| error.to_string())
        };
        let (mut book, mut status) = (Vec::new(), ExitCode::SUCCESS);
        if let Some(text) = &self.fen {
            let case = source(Path::new("")).parse(text).and_then(|mut cases| cases.next().ok_or("it is empty".into()));
            book.push(case.and_then(|(_, case)| opening(case?)).map_err(|cause| format!("--fen: {cause}"))?);
        } else if let Some(source) = self.openings.as_deref().map(source) {
            let cases = source.book()?;
            let own_rules = cases.iter().filter_map(|(line, case)| Some((line, case.as_ref().ok()?.style?)));
            if let Some((line, _)) = own_rules.filter(|(_, own)| own.is_rule_set()).find(|(_, own)| *own != style) {
                let name = source.name();
                remark(format_args!(
                    "{name}:{line}: the opening's own rules are ignored; choose the match's with --rules"
                ));
            }
            for (line, case) in cases {
                match case.and_then(opening) {
                    Ok(opening) => book.push(opening),
                    Err(cause) => {
                        remark(format_args!("{}:{line}: {cause}; the opening is left out", source.name()));
                        status = ExitCode::FAILURE;
                    }
                }
            }
            if book.is_empty() {
                return Err(format!("{}: it holds no opening that can be played", source.name()).into());
            }
            self.seed.into_iter().for_each(|seed| Random::new(seed).shuffle(&mut book));
        } else {
            return Ok((Openings::Random { seed: self.seed(), board: self.board.setup() }, status));
        }
        Ok((Openings::Book(book), status))
    }
}
