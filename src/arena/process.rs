//! An engine's process: lines in and out under a deadline, in bounded memory, and a sure end.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::fault::{ClientError, FaultKind};

/// More than this in one line, or in answer to one request, is a flood.
const LONGEST_LINE: usize = 1 << 20;
const LONGEST_ANSWER: usize = 32 << 20;
const CHUNK: usize = 16 << 10;
const QUEUED_CHUNKS: usize = 64;
/// How often a wait looks at the stop flag, and at whether the engine still runs.
const TICK: Duration = Duration::from_millis(50);
/// For an engine to exit by itself.
const FAREWELL: Duration = Duration::from_millis(500);

/// Each pipe has a thread of its own, so an engine that neither reads nor writes cannot block the referee.
pub struct Process<'a> {
    child: Child,
    keeper: Option<Child>,
    input: Option<Sender<String>>,
    output: Receiver<Vec<u8>>,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that have been given out as lines.
    taken: usize,
    /// Since the request.
    received: usize,
    asked: Instant,
    patience: Duration,
    /// It has failed or is still thinking, so it would not act on `quit`.
    is_troubled: bool,
    stop: &'a AtomicBool,
}

/// Puts `engine` in a process group whose leader kills the group when our end of its pipe closes.
/// That reaches grandchildren, works even if we are killed, and keeps Ctrl-C away from the engine.
#[cfg(unix)]
fn confine(engine: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;

    let mut keeper = Command::new("/bin/sh");
    keeper.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).env_clear().process_group(0);
    let keeper = keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
    engine.process_group(keeper.as_ref().map_or(0, |keeper| keeper.id() as i32));
    keeper
}

/// Keeps Ctrl-C away from the engine.
#[cfg(windows)]
fn confine(engine: &mut Command) -> Option<Child> {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(engine, CREATE_NEW_PROCESS_GROUP);
    None
}

/// Waiting closes the keeper's pipe first, which is its signal.
fn dismiss(keeper: &mut Option<Child>) {
    keeper.iter_mut().for_each(|keeper| drop(keeper.wait()));
}

impl<'a> Process<'a> {
    pub fn spawn(program: &Path, arguments: &[String], dir: Option<&Path>, stop: &'a AtomicBool) -> io::Result<Self> {
        let mut command = Command::new(program);
        let errors = if log::log_enabled!(log::Level::Debug) { Stdio::inherit() } else { Stdio::null() };
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        if let Some(dir) = dir {
            command.current_dir(dir);
        }
        let mut keeper = confine(&mut command);
        let mut child = command.spawn().inspect_err(|_| dismiss(&mut keeper))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((input, lines), (chunks, output)) = (mpsc::channel::<String>(), mpsc::sync_channel(QUEUED_CHUNKS));
        let process = Self {
            child,
            keeper,
            input: Some(input),
            output,
            buffer: Vec::new(),
            taken: 0,
            received: 0,
            asked: Instant::now(),
            patience: Duration::ZERO,
            is_troubled: false,
            stop,
        };
        let (mut stdin, mut stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; CHUNK];
            loop {
                match stdout.read(&mut chunk) {
                    Ok(length @ 1..) if chunks.send(chunk[..length].to_vec()).is_ok() => {}
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
        })?;
        Ok(process)
    }

    /// Begins a request, whose whole answer must come within `patience`.
    pub fn allow(&mut self, patience: Duration) {
        (self.asked, self.patience, self.received) = (Instant::now(), patience, 0);
    }

    /// A pipe that has closed shows when the answer is awaited.
    pub fn send(&mut self, lines: impl Into<String>) {
        let lines = lines.into();
        log::debug!("to {}: {lines}", self.child.id());
        self.input.iter().for_each(|input| drop(input.send(format!("{lines}\n"))));
    }

    /// The next line, trimmed. It may be empty.
    pub fn line(&mut self) -> Result<String, ClientError> {
        let mut searched = self.taken;
        loop {
            if let Some(length) = self.buffer[searched..].iter().position(|&byte| byte == b'\n') {
                let line = String::from_utf8_lossy(&self.buffer[self.taken..searched + length]).trim().to_owned();
                self.taken = searched + length + 1;
                log::debug!("from {}: {line}", self.child.id());
                return Ok(line);
            }
            self.buffer.drain(..std::mem::take(&mut self.taken));
            searched = self.buffer.len();
            self.receive().inspect_err(|_| self.is_troubled = true)?;
        }
    }

    /// Reads up to the line whose first word is `last`, and returns the rest of that line. Those
    /// before it go to `each`.
    pub fn until(&mut self, last: &str, mut each: impl FnMut(String)) -> Result<String, ClientError> {
        loop {
            let line = self.line()?;
            match line.strip_prefix(last).filter(|rest| rest.chars().next().is_none_or(char::is_whitespace)) {
                Some(rest) => return Ok(rest.trim_start().into()),
                None => each(line),
            }
        }
    }

    fn receive(&mut self) -> Result<(), ClientError> {
        if self.buffer.len() > LONGEST_LINE || self.received > LONGEST_ANSWER {
            return Err(ClientError::Fault(FaultKind::Flood, "it wrote without end instead of answering".into()));
        }
        // A child of the engine's may hold the pipe open after the engine has gone.
        let mut has_exited = false;
        while !self.stop.load(Relaxed) {
            let Some(left) = self.patience.checked_sub(self.asked.elapsed()) else {
                let cause = format!("it did not answer within {:.1} s", self.patience.as_secs_f64());
                return Err(ClientError::Fault(FaultKind::Hang, cause));
            };
            match self.output.recv_timeout(left.min(TICK)) {
                Ok(chunk) => {
                    self.received += chunk.len();
                    self.buffer.extend(chunk);
                    return Ok(());
                }
                Err(RecvTimeoutError::Timeout) if !has_exited => {
                    has_exited = !matches!(self.child.try_wait(), Ok(None))
                }
                Err(_) => return Err(self.crash()),
            }
        }
        Err(ClientError::Interrupted)
    }

    fn crash(&mut self) -> ClientError {
        let cause = self.await_exit().map_or("it closed its output".into(), |status| format!("it ended with {status}"));
        // A scheduler signals every process of a job, and ours may be the last to hear.
        thread::sleep(TICK);
        if self.stop.load(Relaxed) { ClientError::Interrupted } else { ClientError::Fault(FaultKind::Crash, cause) }
    }

    fn await_exit(&mut self) -> Option<std::process::ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < FAREWELL => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if !self.is_troubled {
            // Every dialect ends on this word, or at the end of its input.
            self.send("quit");
            self.input = None;
            self.await_exit();
        }
        let _ = self.child.kill();
        dismiss(&mut self.keeper);
        let _ = self.child.wait();
    }
}
