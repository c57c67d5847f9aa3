//! The engine as a client sees it: a process on pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Only a hang takes this long, however busy the machine.
pub const TIMEOUT: Duration = Duration::from_secs(120);

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_secateur"));
    command.args(arguments).env_remove("RUST_LOG");
    command
}

/// Runs a command-line tool to its end.
pub fn tool(arguments: &[&str]) -> Output {
    command(arguments).stdin(Stdio::null()).output().unwrap()
}

/// A scratch folder in which tools run.
pub struct Folder(TempDir);

/// What a tool has left behind.
#[derive(Debug)]
pub struct Exit {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

impl Exit {
    /// The JSON rows, without a last one of totals.
    pub fn rows(&self) -> Vec<Value> {
        let rows = self.output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        rows.filter(|row| row.get("total").is_none()).collect()
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The arguments are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = command(&[]);
        command.args(shell_words::split(arguments).unwrap()).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Exit {
        let (output, text) = (self.command(arguments).output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        Exit { status: output.status.code().unwrap(), output: text(output.stdout), errors: text(output.stderr) }
    }
}

/// Pipes `script` in, and returns all that comes out.
pub fn run(script: &str) -> Transcript {
    let mut engine = Engine::start(&[]);
    engine.send(script);
    engine.finish()
}

pub struct Engine {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    /// The engine answers this command with this reply at once, even during a search.
    ping: (&'static str, &'static str),
    pub seen: Transcript,
}

impl Engine {
    pub fn start(arguments: &[&str]) -> Self {
        let mut child = command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap()).ok()));
        let ping = if arguments.contains(&"hub") { ("ping", "pong") } else { ("isready", "readyok") };
        Self { child, input, lines, ping, seen: Transcript::default() }
    }

    /// Sends one or more lines in a single write.
    pub fn send(&mut self, lines: &str) {
        self.send_bytes(format!("{lines}\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn next_line(&mut self, deadline: Instant) -> Result<String, RecvTimeoutError> {
        let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()))?;
        self.seen.0.push(line.clone());
        Ok(line)
    }

    /// Waits for the next line that starts with `prefix`.
    #[track_caller]
    pub fn expect(&mut self, prefix: &str) -> String {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            match self.next_line(deadline) {
                Ok(line) if line.starts_with(prefix) => return line,
                Ok(_) => {}
                Err(error) => panic!("no {prefix:?} ({error}) after {:#?}", self.seen),
            }
        }
    }

    /// Checks that no line starting with `prefix` comes, although the engine has had the chance to write one.
    ///
    /// The first ping shows that the engine has read its input, and the second that its output has all arrived.
    #[track_caller]
    pub fn expect_no(&mut self, prefix: &str) {
        let (earlier, (ping, pong)) = (self.seen.0.len(), self.ping);
        self.send(ping);
        self.expect(pong);
        self.let_it_work();
        self.send(ping);
        self.expect(pong);
        assert!(!self.seen.0[earlier..].iter().any(|line| line.starts_with(prefix)), "too early: {:#?}", self.seen);
    }

    /// Waits until the engine is idle, or has used another tenth of a second of processor time. Unlike a fixed pause,
    /// that gives it the same chance on a busy machine. A system without `/proc` gets the fixed pause.
    fn let_it_work(&self) {
        let Some((_, began)) = self.activity() else { return thread::sleep(Duration::from_millis(200)) };
        let deadline = Instant::now() + TIMEOUT;
        while self.activity().is_some_and(|(is_busy, ticks)| is_busy && ticks < began + 10) && Instant::now() < deadline
        {
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Tells whether any of the engine's threads has work to do, and how many hundredths of a second they have run for.
    fn activity(&self) -> Option<(bool, u64)> {
        let (mut is_busy, mut ticks) = (false, 0);
        for task in fs::read_dir(format!("/proc/{}/task", self.child.id())).ok()?.flatten() {
            let Ok(stat) = fs::read_to_string(task.path().join("stat")) else { continue };
            // The state follows the thread's name, and the user time comes eleven fields later.
            let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
            is_busy |= ["R", "D"].contains(&fields[0]);
            ticks += fields.get(11)?.parse::<u64>().ok()?;
        }
        Some((is_busy, ticks))
    }

    /// Closes the input; the engine must then exit with status 0.
    #[track_caller]
    pub fn finish(mut self) -> Transcript {
        self.input = None;
        self.exit()
    }

    /// Waits for the engine to exit with status 0.
    #[track_caller]
    pub fn exit(mut self) -> Transcript {
        let deadline = Instant::now() + TIMEOUT;
        let end = std::iter::repeat_with(|| self.next_line(deadline)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "it hangs after {:#?}", self.seen);
        assert!(self.child.wait().unwrap().success());
        std::mem::take(&mut self.seen)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Transcript(pub Vec<String>);

impl Transcript {
    /// What follows `prefix` in each line that starts with it.
    pub fn after(&self, prefix: &str) -> Vec<&str> {
        self.0.iter().filter_map(|line| line.strip_prefix(prefix)).map(str::trim).collect()
    }

    pub fn best_moves(&self) -> Vec<&str> {
        self.after("bestmove ").into_iter().map(|rest| rest.split(' ').next().unwrap()).collect()
    }

    pub fn errors(&self) -> Vec<&str> {
        self.after("info string error:")
    }

    /// The last line with a score.
    #[track_caller]
    pub fn last_info(&self) -> Info<'_> {
        Info(self.0.iter().rfind(|line| line.contains(" score ")).expect("a line with a score"))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Info<'a>(pub &'a str);

impl<'a> Info<'a> {
    /// The words after `name`.
    #[track_caller]
    pub fn words(self, name: &str) -> Vec<&'a str> {
        self.0
            .split_once(&format!(" {name} "))
            .unwrap_or_else(|| panic!("no {name} in {self:?}"))
            .1
            .split(' ')
            .collect()
    }

    #[track_caller]
    pub fn number(self, name: &str) -> i64 {
        self.words(name)[0].parse().unwrap()
    }

    /// Returns a score such as `cp 12` or `mate -1`.
    #[track_caller]
    pub fn score(self) -> String {
        self.words("score")[..2].join(" ")
    }
}
