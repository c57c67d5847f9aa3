//! The command line.

mod analyse;
mod bench;
mod board_flags;
mod compare;
mod console;
mod engine_flags;
mod file_report;
mod game_flags;
mod genfens;
mod learn;
mod matches;
mod play;
mod precompute;
mod search_flags;
mod solve;
mod trace;
#[cfg(feature = "tune")]
mod tune;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::Path;
use std::process::ExitCode;

use clap::{Arg, Command, CommandFactory, FromArgMatches, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::{Engine, GameId};
use crate::library::{Registry, Rules};
use crate::model::notation::choose;
use crate::program::Program;
use crate::protocol;
use game_flags::GameFlags;

#[cfg(any(test, fuzzing))]
pub use solve::dry_run_file;

type Failure = Box<dyn Error>;

const EXAMPLES: &str = "Examples:
  secateur play --elo 1200                                    play a game in the terminal
  secateur analyse games.pgn > annotated.pgn                  mark the mistakes in some games
  echo 'go movetime 1000' | secateur                          search the start position
  secateur solve positions.txt --movetime 200                 search every position of a file
  secateur match --engine name=a --engine name=b --tc 2+0.02  referee a match
  secateur trace --algorithm mcts | dot -Tsvg > tree.svg      draw a search

`secateur COMMAND --help` says more.";

/// A game-tree search engine. With no command, it speaks its line protocol on stdin and stdout.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[arg(long, global = true)]
    game: Option<String>,
    /// The dialect [default: the first command decides]
    #[arg(long)]
    protocol: Option<String>,
    #[command(subcommand)]
    command: Option<Tool>,
}

#[derive(Subcommand)]
enum Tool {
    /// Play a game against the engine, in the terminal
    Play(Box<play::PlayArgs>),
    /// Run a fixed search; its node count is the same on every machine
    #[command(after_help = "Example:\n  secateur bench")]
    Bench,
    /// Compare algorithms on seeded positions, or on one of your own
    Compare(compare::CompareArgs),
    /// Draw the tree that a search visits, as Graphviz DOT
    Trace(trace::TraceArgs),
    /// Solve every position or puzzle of a file
    Solve(Box<solve::SolveArgs>),
    /// Score each move of some games, and mark the mistakes
    #[command(alias = "analyze")]
    Analyse(Box<analyse::AnalyseArgs>),
    /// Play a match or a tournament between engines, and measure their strength
    Match(Box<matches::MatchArgs>),
    /// Print random openings, as OpenBench asks for them
    Genfens(genfens::GenfensArgs),
    /// Speak Hub, as draughts GUIs ask: the same as `--protocol hub`
    #[command(after_help = "Example:\n  echo hub | secateur hub")]
    Hub,
    #[command(flatten)]
    Learning(learn::Command),
    /// Learn which moves people play, from recorded games
    Imitate(learn::ImitateArgs),
    /// Work out a built-in opening book or endgame tables anew
    Precompute(precompute::PrecomputeArgs),
    /// Tune the searches' constants by SPSA
    #[cfg(feature = "tune")]
    Tune(Box<tune::TuneArgs>),
}

/// Prefixes an error with the file that it is about.
fn about_file<E: Display>(path: &Path) -> impl Fn(E) -> Failure {
    move |cause| format!("{}: {cause}", path.display()).into()
}

/// Finds the game of a `--fen` that came without `--game`: the default game, or else the only game that can parse it.
fn game_for_fen(fen: Option<&str>, usual: GameId) -> Result<GameId, Failure> {
    let read = |game: GameId| -> Result<(), Failure> { Ok(Engine::new(game).set_position(fen, "")?) };
    let Err(cause) = read(usual) else { return Ok(usual) };
    match usual.all().filter(|&game| read(game).is_ok()).collect::<Vec<_>>()[..] {
        [game] => Ok(game),
        _ => Err(format!("{cause} (the game is {usual}; --game chooses another)").into()),
    }
}

/// The number of threads that was asked for, or else one for each core.
fn threads(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
}

/// A bar on stderr, which shows only on a terminal.
fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    ProgressBar::new(length).with_style(ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar()))
}

/// The command line of a program with these games.
fn command(program: &'static Program) -> Command {
    let game = program.default_game();
    let games = program.names().collect::<Vec<_>>().join(", ");
    let hub = program.protocols.iter().find(|protocol| protocol.name == "hub");
    let has_precomputed =
        |game: GameId| program.tools(game).precomputer.is_some() || game.conventions().peoples_book.is_some();
    let has_policy_stages =
        game.all().any(|game| program.tools(game).policy_learner.is_some_and(|it| it.stages.is_some()));
    let adapt = |subcommand: Command| {
        let name = subcommand.get_name().to_owned();
        let (shown, about) = (program.default_game_of(&name), subcommand.get_about().cloned().unwrap_or_default());
        let about = if shown.index == game.index { about } else { format!("{about} [default game: {shown}]").into() };
        let is_hidden = learn::Command::has_subcommand(&name)
            && program.learned_games().is_empty()
            && !(name == "learn" && has_policy_stages)
            || name == "imitate" && program.tools(shown).policy_learner.is_none()
            || name == "precompute" && !game.all().any(has_precomputed)
            || name == "hub" && hub.is_none();
        // Each subcommand has its own copy of the global flag, whose help can then name the right default.
        let default = hub.filter(|_| name == "hub").and_then(|hub| hub.game).unwrap_or(shown.name);
        let flag = Arg::new("game").long("game").value_name("GAME").global(true);
        let flag = flag.help(format!("The game [default: {default}]")).help_heading(None);
        game_flags::declare(subcommand.arg(flag), game).about(about).hide(is_hidden)
    };
    let help = format!("One of {games} [default: {game}, or the command's or the dialect's own]");
    Arguments::command().mut_arg("game", |argument| argument.help(help)).mut_subcommands(adapt)
}

fn execute(program: &'static Program) -> Result<ExitCode, Failure> {
    let matches = command(program).get_matches_from(genfens::arguments());
    let (arguments, first) = (Arguments::from_arg_matches(&matches)?, program.default_game());
    let (name, of_subcommand) = matches.subcommand().unwrap_or(("", &matches));
    let asked = arguments.game.map(|name| first.find(&name)).transpose()?;
    let game = asked.unwrap_or_else(|| program.default_game_of(name));
    let flags = GameFlags::read(name, of_subcommand, game)?;
    let named = |name: &str| choose("protocol", name, program.protocols.iter().map(|one| (one.name, vec![*one])));
    let protocols = arguments.protocol.as_deref().map_or_else(|| Ok(program.protocols.clone()), named)?;
    let serve = |protocols: &[_]| Ok(protocol::serve(io::stdin(), &mut io::stdout().lock(), protocols, first, asked)?);
    if arguments.command.is_none() && arguments.protocol.is_none() && io::stdin().is_terminal() {
        console::remark("Secateur is ready. Type help for the commands, d for the board, or quit.");
    }
    let lacks = |what: &str| format!("{game} has no {what}");
    let tools = program.tools(game);
    let policy_stages = tools.policy_learner.and_then(|learner| learner.stages);
    let unlearned = || match &program.learned_games()[..] {
        _ if policy_stages.is_some() => format!("{game} has a policy and no evaluation; use imitate or learn"),
        [] => lacks("learned evaluation"),
        games => lacks(&format!("learned evaluation; these do: {}", games.join(", "))),
    };
    match arguments.command {
        None => serve(&protocols),
        Some(Tool::Hub) => serve(&named("hub")?),
        Some(Tool::Bench) => bench::run(game),
        Some(Tool::Compare(tool)) => tool.run(asked, game),
        Some(Tool::Trace(tool)) => tool.run(program, asked, &flags),
        Some(Tool::Play(tool)) => tool.run(game, &flags),
        Some(Tool::Genfens(request)) => genfens::run(game, &request),
        Some(Tool::Solve(tool)) => return solve::run(game, &tool, &flags),
        Some(Tool::Analyse(tool)) => return tool.run(game, &flags),
        Some(Tool::Match(tool)) => return tool.run(game, &flags),
        Some(Tool::Learning(tool)) => match (tool, policy_stages) {
            (learn::Command::Learn(tool), Some(stages)) => tool.run_for_policy(game, stages()),
            (tool, _) => tool.run(game, tools.learner.as_ref().ok_or_else(unlearned)?),
        },
        Some(Tool::Imitate(tool)) => return tool.run(game, tools.policy_learner.ok_or(lacks("policy to learn"))?),
        Some(Tool::Precompute(tool)) => tool.run(game, tools.precomputer),
        #[cfg(feature = "tune")]
        Some(Tool::Tune(tool)) => return tool.run(game, &flags),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Reports an error that ends the program.
fn fail(cause: impl Display) -> ExitCode {
    console::remark(format_args!("error: {cause}"));
    ExitCode::from(2)
}

/// Runs the engine and its whole command line for one game. Return its result from `main`.
pub fn main<G: Rules>() -> ExitCode {
    Registry::new().with::<G>().main()
}

impl Registry {
    /// Reads the process's arguments and does as they say: with none, it speaks the protocol on stdin
    /// and stdout. Return its result from `main`.
    pub fn main(self) -> ExitCode {
        self.into_program().map_or_else(fail, |program| run(Box::leak(Box::new(program))))
    }
}

fn run(program: &'static Program) -> ExitCode {
    // A user's own program may have set up a logger already.
    let environment = env_logger::Env::default().default_filter_or("off");
    let format = |out: &mut env_logger::fmt::Formatter, entry: &log::Record| {
        let time = humantime::format_rfc3339_millis(std::time::SystemTime::now());
        writeln!(out, "[{time} {:5} {}] {}", entry.level(), entry.target(), entry.args())
    };
    let _ = env_logger::Builder::from_env(environment).format(format).try_init();
    crate::runtime::on_search_thread(|| execute(program).unwrap_or_else(exit_code), || ()).unwrap_or_else(fail)
}

fn exit_code(error: Failure) -> ExitCode {
    // A closed pipe only means that the reader of the output has seen enough.
    let is_closed = error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe);
    if is_closed { ExitCode::SUCCESS } else { fail(error) }
}
