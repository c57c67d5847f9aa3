//! `--engine KEY=VALUE...`, and the limits that it shares with the match's own flags.

use std::path::Path;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Parser, value_parser};

use crate::arena::{EngineSpec, Launch, MoveLimits, ProtocolKind, TimeControl};
use crate::cli::engine_flags::assignment;
use crate::engine::Limits;
use crate::model::Depth;
use crate::model::notation::quote;

const DEFAULT_CLOCK: TimeControl = TimeControl { base: Duration::from_secs(2), increment: Duration::from_millis(20) };
const LIMIT_KEYS: [&str; 7] = ["tc", "movetime", "nodes", "depth", "mate", "solve", "timeout"];

/// The same parser reads an engine's own limits, so the two cannot drift apart.
#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true)]
struct OwnLimits {
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Args)]
pub struct LimitFlags {
    /// The clock [default with no other limit: 2+0.02]
    #[arg(long, help_heading = "Limits", value_name = "SECONDS[+INCREMENT]")]
    tc: Option<TimeControl>,
    /// Milliseconds for each move
    #[arg(long, help_heading = "Limits", value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Nodes for each move
    #[arg(long, help_heading = "Limits", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies to search for each move
    #[arg(long, help_heading = "Limits", value_parser = value_parser!(Depth).range(1..))]
    depth: Option<Depth>,
    /// Stop each search at a forced win within this many moves
    #[arg(long, help_heading = "Limits", value_name = "MOVES", value_parser = value_parser!(u32).range(1..))]
    mate: Option<u32>,
    /// Search each move until the result is proven
    #[arg(long, help_heading = "Limits")]
    solve: bool,
    /// An engine that takes longer over a move has hung [default: by the other limits]
    #[arg(long, help_heading = "Limits", value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

fn seconds(word: &str) -> Result<Duration, &'static str> {
    TimeControl::seconds(word).filter(|time| !time.is_zero()).ok_or("expected a positive number of seconds")
}

impl LimitFlags {
    /// Describes two copies of this program, for a match against itself.
    #[cfg(feature = "tune")]
    pub fn own_engines(&self, options: &[(String, String)]) -> Result<[EngineSpec; 2], String> {
        Engines(vec![Vec::new(); 2]).specs(self, options)
    }

    fn limits(&self) -> MoveLimits {
        let Self { tc, movetime, nodes, depth, mate, solve, timeout } = *self;
        let move_time = movetime.map(|millis| Duration::from_millis(millis.into()));
        MoveLimits { clock: tc, fixed: Limits { move_time, nodes, depth, mate, solve, ..Limits::default() }, timeout }
    }
}

/// The words after each `--engine`. Clap's derived parsers would run them together.
pub struct Engines(Vec<Vec<(String, String)>>);

impl Args for Engines {
    fn augment_args(command: Command) -> Command {
        let help = "An engine; give two. Keys: name, cmd [default: this program], dir, \
                    protocol (uci, ugi, gtp, nboard, hub), option.NAME, and limits that replace the shared ones";
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").help(help);
        command.arg(engine.num_args(0..).action(ArgAction::Append).value_parser(assignment))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<(String, String)>("engine").into_iter().flatten();
        Ok(Self(engines.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

impl Engines {
    /// `limits` and `options` apply to both engines.
    pub fn specs(&self, limits: &LimitFlags, options: &[(String, String)]) -> Result<[EngineSpec; 2], String> {
        let [first, second] = &self.0[..] else {
            return Err(format!("a match needs --engine twice, and it is given {} times", self.0.len()));
        };
        let read =
            |words, which| spec(words, limits, options).map_err(|cause| format!("the {which} --engine: {cause}"));
        let mut specs = [read(first, "first")?, read(second, "second")?];
        if specs[0].name == specs[1].name {
            specs.iter_mut().zip(["-1", "-2"]).for_each(|(spec, suffix)| spec.name += suffix);
        }
        Ok(specs)
    }
}

fn spec(words: &[(String, String)], shared: &LimitFlags, options: &[(String, String)]) -> Result<EngineSpec, String> {
    let (mut name, mut command, mut dir, mut protocol) = (None, Vec::new(), None, ProtocolKind::default());
    let (mut options, mut limits) = (options.to_vec(), Vec::new());
    for (key, value) in words {
        match (key.as_str(), key.strip_prefix("option.")) {
            (_, Some(option)) => options.push((option.into(), value.clone())),
            ("name", _) => name = Some(value.replace(char::is_control, " ")).filter(|name| !name.is_empty()),
            ("cmd", _) => command = split(value)?,
            ("dir", _) => dir = Some(value.into()),
            ("protocol", _) => protocol = value.parse()?,
            ("solve", _) if value == "true" => limits.push("--solve".into()),
            _ if LIMIT_KEYS.contains(&key.as_str()) => limits.push(format!("--{key}={value}")),
            _ => {
                let keys = format!("name, cmd, dir, protocol, option.NAME, {}", LIMIT_KEYS.join(", "));
                return Err(format!("unknown key {}; choose from {keys}", quote(key)));
            }
        }
    }
    // A line break would end the command that carries the option, and begin another.
    if let Some((option, _)) = options.iter().find(|(name, value)| (name.clone() + value).contains(['\n', '\r'])) {
        return Err(format!("option {} holds a line break", quote(option)));
    }
    let first_line = |error: clap::Error| error.to_string().lines().next().unwrap_or_default().replace("error: ", "");
    let (own, shared) = (OwnLimits::try_parse_from(limits).map_err(first_line)?.limits.limits(), shared.limits());
    let timeout = own.timeout.or(shared.timeout);
    let by_default = MoveLimits { clock: Some(DEFAULT_CLOCK), ..MoveLimits::default() };
    let limits =
        MoveLimits { timeout, ..[own, shared].into_iter().find(|limits| !limits.is_empty()).unwrap_or(by_default) };
    let program = command.first().and_then(|program| Path::new(program).file_name()?.to_str());
    let name = name.unwrap_or_else(|| program.unwrap_or("secateur").into());
    Ok(EngineSpec { name, launch: Launch::Process { command, dir, protocol }, options, limits })
}

/// Quotes group words as in a shell. On Windows a backslash belongs to its path.
fn split(command: &str) -> Result<Vec<String>, String> {
    let text = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
    match shell_words::split(&text) {
        Ok(words) if words.is_empty() => Err("cmd names no program".into()),
        words => words.map_err(|cause| format!("cmd {}: {cause}", quote(command))),
    }
}
