//! The engine thread's loop, and the order in which commands take effect in every dialect.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use super::reader::{self, Line};
use crate::engine::{BackgroundEngine, Event, GameId};

pub type Failure = Box<dyn std::error::Error>;
pub type Fallible = Result<(), Failure>;

/// A parsed command, classified by when it takes effect. `R` is the dialect's own type of request.
#[derive(Debug, PartialEq, Eq)]
pub enum Command<R> {
    /// Ends every search that was asked for before it.
    Stop,
    PonderHit,
    /// Acts as `Stop` and then as `Close`.
    Quit,
    /// Exits once the queue is empty, as the end of the input does.
    Close,
    /// The request is performed at once, even during a search, so it must leave the game and the options as they are.
    Urgent(R),
    /// The request is performed in its turn, when no search is running.
    Queued(R),
}

pub trait Dialect {
    type Request;

    /// Whether any request stops an endless search, in a dialect that has no `stop`.
    const REQUESTS_END_ANALYSIS: bool = false;

    /// What a blank line asks for. Most dialects ignore it.
    const BLANK_LINE: Option<Self::Request> = None;

    /// The line is not blank.
    fn parse(line: &Line) -> Vec<Command<Self::Request>>;

    fn perform(&mut self, request: Self::Request, engine: &mut BackgroundEngine, output: &mut Output) -> Fallible;

    /// Tells the client why a request has failed.
    fn report_error(&self, cause: Failure, output: &mut Output);

    /// Reports an event of the search. After its last one the engine is idle again.
    fn announce(&mut self, event: Event, engine: &mut BackgroundEngine, output: &mut Output);
}

/// Replies waiting to be written.
#[derive(Default)]
pub struct Output(String);

impl Output {
    pub fn line(&mut self, line: impl Display) {
        let line = line.to_string();
        log::debug!("> {line}");
        self.0.extend([&line, "\n"]);
    }
}

enum Message {
    Line(Line),
    EndOfInput,
    Event(Event),
}

/// The one channel on which the engine thread hears from the reader and from the workers.
pub struct Inbox {
    sender: SyncSender<Message>,
    receiver: Receiver<Message>,
    first: Option<Message>,
}

impl Inbox {
    /// The channel is bounded, so that a client that reads no replies blocks the senders instead of filling memory.
    const CAPACITY: usize = 16;

    pub fn listen(input: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(Self::CAPACITY);
        let lines = sender.clone();
        thread::Builder::new().name("reader".into()).spawn(move || {
            let mut input = BufReader::new(input);
            let messages = std::iter::from_fn(|| reader::next_line(&mut input)).map(Message::Line);
            messages.chain([Message::EndOfInput]).try_for_each(|message| lines.send(message).ok())
        })?;
        Ok(Self { sender, receiver, first: None })
    }

    /// Waits for the first line that is not blank, and leaves it to be read.
    pub fn first_line(&mut self) -> &str {
        let mut first = self.next();
        while matches!(&first, Message::Line(line) if line.is_blank()) {
            first = self.next();
        }
        match self.first.insert(first) {
            Message::Line(line) => &line.text,
            _ => "",
        }
    }

    fn next(&mut self) -> Message {
        self.first.take().or_else(|| self.receiver.recv().ok()).unwrap_or(Message::EndOfInput)
    }
}

struct Dispatcher<D: Dialect> {
    /// The inbox is dropped before the engine, so that no worker stays blocked on a full inbox.
    inbox: Inbox,
    dialect: D,
    engine: BackgroundEngine,
    output: Output,
    queue: VecDeque<D::Request>,
    /// So many requests at the front of the queue came before the last `stop`.
    stopped: usize,
    /// So many came before the last `ponderhit`.
    hit: usize,
    is_closing: bool,
}

pub fn run<D: Dialect>(dialect: D, game: GameId, inbox: Inbox, writer: &mut dyn Write) -> io::Result<()> {
    let sender = inbox.sender.clone();
    // Sending fails only when the loop has ended.
    let notify = Arc::new(move |event| drop(sender.send(Message::Event(event))));
    let engine = BackgroundEngine::new(game, notify)?;
    let (output, queue) = Default::default();
    let mut dispatcher = Dispatcher { inbox, dialect, engine, output, queue, stopped: 0, hit: 0, is_closing: false };
    while !(dispatcher.is_closing && dispatcher.engine.is_idle()) {
        let message = dispatcher.inbox.next();
        dispatcher.handle(message);
        dispatcher.advance();
        writer.write_all(std::mem::take(&mut dispatcher.output.0).as_bytes())?;
        writer.flush()?;
    }
    Ok(())
}

impl<D: Dialect> Dispatcher<D> {
    fn handle(&mut self, message: Message) {
        match message {
            Message::Line(_) if self.is_closing => {}
            Message::Line(line) if line.is_blank() => self.queue.extend(D::BLANK_LINE),
            Message::Line(line) => {
                log::debug!("< {}", line.text);
                D::parse(&line).into_iter().for_each(|command| self.dispatch(command));
            }
            Message::EndOfInput => self.is_closing = true,
            Message::Event(event) => self.relay(|engine| engine.receive(event)),
        }
    }

    fn dispatch(&mut self, command: Command<D::Request>) {
        match command {
            Command::Stop => {
                self.stopped = self.queue.len();
                self.relay(BackgroundEngine::stop);
            }
            Command::PonderHit => {
                self.hit = self.queue.len();
                self.relay(BackgroundEngine::ponder_hit);
            }
            Command::Quit => {
                self.is_closing = true;
                self.dispatch(Command::Stop);
            }
            Command::Close => self.is_closing = true,
            Command::Urgent(request) => self.perform(request),
            Command::Queued(request) => self.queue.push_back(request),
        }
    }

    /// Performs waiting requests until one of them starts a search.
    fn advance(&mut self) {
        loop {
            let is_interrupted = D::REQUESTS_END_ANALYSIS && !self.queue.is_empty();
            if (self.is_closing || is_interrupted) && self.engine.is_waiting_for_input() {
                self.relay(BackgroundEngine::stop);
            }
            if !self.engine.is_idle() {
                return;
            }
            let Some(request) = self.queue.pop_front() else { return };
            self.perform(request);
            if self.hit > 0 {
                self.hit -= 1;
                self.relay(BackgroundEngine::ponder_hit);
            }
            if self.stopped > 0 {
                self.stopped -= 1;
                self.relay(BackgroundEngine::stop);
            }
        }
    }

    fn perform(&mut self, request: D::Request) {
        let performed = self.dialect.perform(request, &mut self.engine, &mut self.output);
        performed.unwrap_or_else(|cause| self.dialect.report_error(cause, &mut self.output));
    }

    fn relay(&mut self, action: impl FnOnce(&mut BackgroundEngine) -> Option<Event>) {
        if let Some(event) = action(&mut self.engine) {
            self.dialect.announce(event, &mut self.engine, &mut self.output);
        }
    }
}
