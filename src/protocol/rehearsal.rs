//! A dialect on one thread and with no waiting, for the fuzzer.

use std::sync::{Arc, mpsc};

use super::session::{Command, Dialect, Output};
use super::{Protocol, reader};
use crate::engine::{Engine, Event};

/// Options that take as much of the machine as they are told to, or open any file on it.
const ONLY_PARSED: [&str; 6] = ["hash", "threads", "evalfile", "eval-file", "wordlist", "syzygy"];

pub fn run<D: Dialect>(mut dialect: D, mut bytes: &[u8]) {
    let (sender, events) = mpsc::channel();
    let mut engine = Engine::new(D::GAME, Arc::new(move |event| drop(sender.send(event)))).expect("a thread");
    engine.set_option("Hash", "1").expect("a mebibyte");
    let mut output = Output::default();
    while let Some(line) = reader::next_line(&mut bytes) {
        Protocol::detect(&line.text);
        let is_performed = !ONLY_PARSED.iter().any(|name| line.text.to_ascii_lowercase().contains(name));
        for command in D::parse(&line).into_iter().filter(|_| is_performed) {
            if let Command::Urgent(request) | Command::Queued(request) = command {
                dialect.perform(request, &mut engine, &mut output);
            }
            while !engine.is_idle() {
                let Some(event) = engine.stop().or_else(|| engine.receive(events.recv().ok()?)) else { continue };
                assert!(!matches!(&event, Event::Error(cause) if cause.starts_with("the search failed")));
                dialect.announce(event, &mut engine, &mut output);
            }
        }
    }
}
