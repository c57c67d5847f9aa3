//! One entry point to every parser, for the fuzzer in `tests/fuzz` and for a quick seeded test.
//!
//! A target takes any bytes. It fails by panicking, hanging or running out of memory.

mod samples;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::arena::{self, EngineSpec, Identity, Schedule, Sprt, Standings, TimeControl, Tournament};
use crate::built_in::{self, PROGRAM};
use crate::cli;
use crate::engine::{Engine, GameId, Limits, Opening, Position};
use crate::learn::data::Labelling;
use crate::model::{Player, Score, Style};
use crate::records::append::length_without_torn_record;
use crate::records::judgement::{Judgement, Line, Severity};
use crate::records::notes;
use crate::records::{GameRecord, RecordedMove, Syntax};
pub use samples::{TARGETS, samples};

/// `target` is one of [`TARGETS`]. Files are written in `scratch`.
pub fn feed(target: &str, bytes: &[u8], scratch: &Path) {
    let save = |name: &str, bytes: &[u8]| {
        std::fs::write(scratch.join(name), bytes).expect("the scratch folder is writable");
        scratch.join(name)
    };
    match target.split_once('-') {
        Some(("dialect", name)) => {
            let protocol = PROGRAM.protocols.iter().find(|protocol| protocol.name == name).expect("a dialect");
            (protocol.dry_run)(protocol.game.map_or(PROGRAM.default_game(), built_in::game), bytes, &PROGRAM.protocols);
        }
        Some(("notation", game)) => with_engine(game, |engine| {
            for [name, value] in styles(game) {
                engine.set_option(name, value).expect("an option");
                notation(engine, &String::from_utf8_lossy(bytes));
            }
        }),
        Some(("file", "words")) => load("anagram", "WordList", &save("words", bytes)),
        Some(("file", game)) => {
            save("input.map", samples::MAP.as_bytes());
            with_engine(game, |engine| cli::dry_run_file(&save("input.txt", bytes), engine));
            round_trip(built_in::game(game), &scratch.join("input.txt"), &|text| save("again.txt", text.as_bytes()));
        }
        Some(("format", kind @ ("network" | "policy"))) => {
            let (game, option) = if kind == "policy" { ("go", "PolicyFile") } else { ("othello", "EvalFile") };
            for bytes in [bytes, &with_checksum(bytes)] {
                load(game, option, &save(kind, bytes));
            }
        }
        Some(("format", "book")) => {
            for bytes in [bytes, &with_checksum(bytes)] {
                load(if bytes.starts_with(b"(") { "go" } else { "chess" }, "BookFile", &save("book", bytes));
            }
        }
        Some(("format", "moves")) => {
            let learner = PROGRAM.tools(built_in::game("chess")).policy_learner.expect("a game with a move model");
            drop((learner.corpus)(Some(&save("moves", bytes))));
        }
        Some(("format", "games")) => {
            let labelling = Labelling { look_ahead: 8.0, result_weight: 0.0, max_lead: None, for_patterns: false };
            let learner = PROGRAM.tools(built_in::game("othello")).learner.as_ref().expect("a learned game");
            drop((learner.dataset)(labelling, 1 << 20).add(&save("games", &with_frame(bytes)), u64::MAX));
        }
        Some(("format", "searched")) => {
            let stages = PROGRAM.tools(built_in::game("go")).policy_learner.and_then(|learner| learner.stages);
            stages.expect("a game with a policy")().dry_run(&save("games", &with_frame(bytes)));
        }
        Some(("format", "syzygy")) => {
            save("KQvK.rtbw", bytes);
            load("chess", "SyzygyPath", scratch);
        }
        Some(("format", "match")) => {
            let text = String::from_utf8_lossy(bytes);
            std::hint::black_box((text.parse::<TimeControl>().ok(), text.parse::<Sprt>().ok()));
            resume(&save("match.pgn", bytes));
        }
        _ => panic!("unknown target {target}"),
    }
}

/// Reuses the thread's engine, because starting an engine costs more than most inputs do.
fn with_engine(game: &str, work: impl FnOnce(&mut Engine)) {
    thread_local!(static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) });
    let game = built_in::game(game);
    let mut engine = ENGINE.take().filter(|engine| engine.game_id().index == game.index).unwrap_or_else(|| {
        let mut engine = Engine::new(game);
        engine.set_option("Hash", "1").expect("a mebibyte");
        engine
    });
    work(&mut engine);
    ENGINE.set(Some(engine));
}

/// The option that leads to each of a game's notations.
fn styles(game: &str) -> &'static [[&'static str; 2]] {
    match game {
        "chess" => &[["UCI_Chess960", "true"], ["UCI_Chess960", "false"]],
        "connect4" => &[["UCI_Variant", "cfour"], ["Game", "connect4"]],
        "gomoku" => &[["Rules", "standard"], ["Rules", "freestyle"]],
        "tictactoe" => &[["UCI_Variant", "gomoku"], ["Game", "tictactoe"]],
        _ => &[["UCI_Chess960", "false"]],
    }
}

/// Whatever is accepted must also be shown, written so that it reads back, and searched.
fn notation(engine: &mut Engine, text: &str) {
    let (start, moves) = text.split_once(" moves ").unwrap_or((text, ""));
    if engine.set_position(Some(start), moves).is_err() {
        return;
    }
    let written = |engine: &Engine| engine.position().expect("a position").text();
    let (game, before) = (engine.position().expect("a position"), written(engine));
    std::hint::black_box((game.diagram(), engine.evaluate().ok(), game.result(), game.legal_moves()));
    let answer = engine.search(&Limits { nodes: Some(3), depth: Some(1), ..Limits::default() });
    assert!(!answer.errors.iter().any(|cause| cause.contains("failed")));
    engine.set_position(Some(&before), "").unwrap_or_else(|error| panic!("{before}: {error}"));
    assert_eq!(written(engine), before);
}

/// Whatever record is accepted must be written so that it reads back the same, and with notes in it still reads.
fn round_trip(game: GameId, path: &Path, save: &dyn Fn(&str) -> PathBuf) {
    let Ok(position) = Position::usual(game) else { return };
    let games = |path: &Path| game.source(path, Style::PLAIN, &[]).games().into_iter().flatten();
    for mut record in games(path).filter_map(|(_, case)| case.ok()?.record) {
        let text = position.write(&record).expect("a record that was read");
        let again: Vec<_> = games(&save(&text)).map(|(_, case)| case.map(|case| case.record)).collect();
        let [Ok(Some(again))] = &again[..] else { panic!("{text}: {again:?}") };
        // WTHOR's games gain a header in GGF, and there a pass is never left out.
        if record.read_as.is_some() && record.moves.iter().all(|mv| !mv.is_implied) {
            // Lines are wrapped and tags put in order, so the two records differ until they are written.
            assert_eq!(text, position.write(again).expect("a record that was read"));
            let moves = |record: &GameRecord| Vec::from_iter(record.moves.iter().map(|mv| mv.text.clone()));
            assert_eq!((&record.start, moves(&record)), (&again.start, moves(again)), "{text}");
        }
        let judge = |(index, mv): (usize, &RecordedMove)| {
            let line = Line { score: Score::DRAW, depth: 1, loss: 0.0, moves: vec![mv.text.clone()] };
            (!mv.is_verbatim).then(|| Judgement {
                index,
                player: Player::First,
                chance: 0.5,
                severity: Some(Severity::Blunder),
                missed_mate: None,
                lead: None,
                played: Line { loss: 0.5, ..line.clone() },
                lines: vec![line],
                territory: Vec::new(),
            })
        };
        let (judgements, conventions): (Vec<_>, _) =
            (record.moves.iter().enumerate().filter_map(judge).collect(), position.game.conventions());
        notes::annotate(&mut record, conventions.syntax, conventions.sides, &judgements);
        let text = position.write(&record).expect("a record with notes");
        assert!(matches!(games(&save(&text)).collect::<Vec<_>>()[..], [(_, Ok(_))]), "{text}");
    }
}

/// Resumes the tournament that the sample is from, and rates whatever games are accepted.
fn resume(path: &Path) {
    let engine = |name: &str| EngineSpec {
        name: name.into(),
        launch: arena::Launch::InProcess,
        options: Vec::new(),
        limits: arena::MoveLimits { fixed: Limits { depth: Some(1), ..Limits::default() }, ..Default::default() },
        ponders: false,
    };
    let (game, schedule) = (built_in::game("chess"), Schedule::round_robin(3));
    let start = Opening { start: Some("6k1/5ppp/8/8/8/8/8/R3K3 w".into()), ..Opening::default() };
    let (engines, openings) = (["a", "b", "c"].map(engine).into(), arena::Openings::Book(vec![start]));
    let mut standings = Standings::new(&schedule);
    let tournament =
        Tournament { game, engines, schedule, openings, games: None, sprt: None, concurrency: 1, adjudicates: true };
    let length = length_without_torn_record(path, Syntax::Pgn, arena::EVENT).expect("the file was just written");
    let games = || game.source(path, Style::PLAIN, &[]).games_within(length).into_iter().flatten();
    let identity = Identity::of(&tournament);
    std::hint::black_box((identity.would_repeat(games()), identity.resume(games(), &mut standings).ok()));
    let mut figures = standings.ranking().into_iter().flat_map(|(_, rating)| [rating.elo, rating.error]).flatten();
    assert!(figures.all(f64::is_finite));
}

/// Loads a file through an option, and evaluates a position if the file is accepted.
fn load(game: &str, option: &str, path: &Path) {
    with_engine(game, |engine| {
        if engine.set_option(option, &path.to_string_lossy()).is_ok() && engine.set_position(None, "").is_ok() {
            std::hint::black_box(engine.evaluate().expect("a position"));
            if option == "PolicyFile" {
                notation(engine, "3/3/3");
            } else if option == "BookFile" {
                let answer = engine.search(&Limits { move_time: Some(Default::default()), ..Limits::default() });
                assert!(answer.best_move().is_some() && !answer.errors.iter().any(|cause| cause.contains("failed")));
            } else if option == "SyzygyPath" {
                notation(engine, "8/8/8/4k3/8/8/8/KQ6 w");
            }
        }
        engine.set_option(option, "").expect("an empty value");
    });
}

/// Random bytes never match a checksum, so this puts the right one at their end.
fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// A self-play file, followed by its first game's bytes under the right checksum.
fn with_frame(bytes: &[u8]) -> Vec<u8> {
    let frame = bytes.get(30..).and_then(|rest| {
        let (length, rest) = rest.split_first_chunk()?;
        let body = rest.get(..u16::from_le_bytes(*length).into())?;
        Some([&b"\xf5G"[..], length, body, &crc32fast::hash(body).to_le_bytes()].concat())
    });
    [bytes, &frame.unwrap_or_default()].concat()
}
