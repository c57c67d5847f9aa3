//! The flags that stand for engine options, wherever a command runs an engine.

use clap::Args;

use super::game_flags::GameFlags;

#[derive(Args)]
pub struct EngineFlags {
    /// The search to run [default: auto]
    #[arg(long, help_heading = "Engine options")]
    algorithm: Option<String>,
    /// Aids for the classic algorithms, separated by commas
    #[arg(long, help_heading = "Engine options")]
    aids: Option<String>,
    /// Search threads [default: 1]
    #[arg(long, help_heading = "Engine options")]
    threads: Option<String>,
    /// Memory for the search [default: 64]
    #[arg(long, help_heading = "Engine options", value_name = "MIB")]
    hash: Option<String>,
    /// Best moves, or different solutions, to find [default: 1]
    #[arg(long, help_heading = "Engine options", alias = "multi-pv")]
    multipv: Option<String>,
    /// Network to evaluate with, instead of the built-in one
    #[arg(long, help_heading = "Engine options", value_name = "FILE")]
    eval_file: Option<String>,
    /// Any engine option; may be repeated
    #[arg(long, help_heading = "Engine options", value_name = "NAME=VALUE", value_parser = assignment)]
    option: Vec<(String, String)>,
}

pub fn assignment(word: &str) -> Result<(String, String), &'static str> {
    word.split_once('=').map(|(name, value)| (name.into(), value.trim().into())).ok_or("expected NAME=VALUE")
}

impl EngineFlags {
    /// The options that were given, with their values.
    pub fn options(&self, game_flags: &GameFlags) -> Vec<(String, String)> {
        let named = [
            ("Algorithm", &self.algorithm),
            ("Aids", &self.aids),
            ("Threads", &self.threads),
            ("Hash", &self.hash),
            ("MultiPV", &self.multipv),
            ("EvalFile", &self.eval_file),
        ];
        let named = named.into_iter().filter_map(|(name, value)| Some((name.into(), value.clone()?)));
        named.chain(game_flags.options.iter().chain(&self.option).cloned()).collect()
    }
}
