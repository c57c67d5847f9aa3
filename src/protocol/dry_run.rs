//! Runs a dialect on one thread and with no waiting, for the fuzzer.

use std::sync::{Arc, mpsc};

use super::dispatcher::{Command, Dialect, Output};
use super::reader;
use crate::engine::{BackgroundEngine, Event, GameId};

/// Lines with these words are never performed, because they could take any amount of memory or open any file.
const ONLY_PARSED: [&str; 8] = ["hash", "threads", "evalfile", "eval-file", "wordlist", "syzygy", "policyfile", "sgf"];

/// Performing an input costs hundreds of times more than parsing it, so the fuzzer does that for a
/// sample, chosen by checksum.
const PERFORMED_ONE_IN: u32 = if cfg!(fuzzing) { 128 } else { 1 };

/// Each line is also passed to `see`.
pub fn run<D: Dialect>(mut dialect: D, game: GameId, bytes: &[u8], see: impl Fn(&str)) {
    let (mut rest, mut commands) = (bytes, Vec::new());
    for line in std::iter::from_fn(|| reader::next_line(&mut rest)).filter(|line| !line.is_blank()) {
        see(&line.text);
        let text = line.text.to_ascii_lowercase().replace(char::is_control, "");
        let is_performed = !ONLY_PARSED.iter().any(|name| text.contains(name));
        commands.extend(D::parse(&line).into_iter().filter(|_| is_performed));
    }
    if !crc32fast::hash(bytes).is_multiple_of(PERFORMED_ONE_IN) {
        return;
    }
    let (sender, events) = mpsc::channel();
    let mut engine = BackgroundEngine::new(game, Arc::new(move |event| drop(sender.send(event)))).expect("a thread");
    engine.set_option("Hash", "1").expect("a mebibyte");
    let mut output = Output::default();
    for command in commands {
        if let Command::Urgent(request) | Command::Queued(request) = command {
            let performed = dialect.perform(request, &mut engine, &mut output);
            performed.unwrap_or_else(|cause| dialect.report_error(cause, &mut output));
        }
        while !engine.is_idle() {
            let Some(event) = engine.stop().or_else(|| engine.receive(events.recv().ok()?)) else { continue };
            assert!(!matches!(&event, Event::Error(cause) if cause.starts_with("the search failed")));
            dialect.announce(event, &mut engine, &mut output);
        }
    }
}
