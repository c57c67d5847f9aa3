//! An engine's process. Its lines are read under a deadline and in bounded memory, and it never outlives the match.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::fault::{ClientError, FaultKind};
use super::pipes::{self, Pipes};
use crate::runtime::ProcessGroup;

/// More bytes than these in one line, or in the answer to one request, are a flood.
const LONGEST_LINE: usize = 1 << 20;
const LONGEST_ANSWER: usize = 32 << 20;
/// A wait checks this often whether the stop flag is raised and whether the engine still runs.
const TICK: Duration = Duration::from_millis(50);
/// An engine has this long to exit by itself before it is killed.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Process<'a> {
    child: Child,
    /// Dropping this kills whatever the engine has started.
    _group: ProcessGroup,
    pipes: Box<dyn Pipes>,
    buffer: Vec<u8>,
    /// This many bytes of `buffer` have been returned as lines.
    taken: usize,
    /// This many bytes have arrived since the request began.
    received: usize,
    asked: Instant,
    timeout: Duration,
    /// The engine has failed or is still thinking, so it would not act on `quit`.
    is_unresponsive: bool,
    stop: &'a AtomicBool,
}

impl<'a> Process<'a> {
    pub fn spawn(
        program: &Path,
        arguments: &[String],
        dir: Option<&Path>,
        ponders: bool,
        stop: &'a AtomicBool,
    ) -> io::Result<Self> {
        let mut command = Command::new(program);
        let errors = if log::log_enabled!(log::Level::Debug) { Stdio::inherit() } else { Stdio::null() };
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        if let Some(dir) = dir {
            command.current_dir(dir);
        }
        let (mut child, group) = ProcessGroup::spawn(&mut command)?;
        let ends = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe.into());
        let pipes = ends.and_then(|(input, output)| pipes::connect(input, output, ponders));
        let pipes = pipes.inspect_err(|_| drop(child.kill()))?;
        Ok(Self {
            child,
            _group: group,
            pipes,
            buffer: Vec::new(),
            taken: 0,
            received: 0,
            asked: Instant::now(),
            timeout: Duration::ZERO,
            is_unresponsive: false,
            stop,
        })
    }

    /// Begins a request, whose whole answer must come within `timeout`.
    pub fn set_timeout(&mut self, timeout: Duration) {
        (self.asked, self.timeout, self.received) = (Instant::now(), timeout, 0);
    }

    /// Sending cannot fail. If the engine has gone, the wait for its answer reports that.
    pub fn send(&mut self, lines: impl Into<String>) {
        let lines = lines.into();
        log::debug!("to {}: {lines}", self.child.id());
        self.pipes.send(lines + "\n");
    }

    /// Returns the next line, trimmed. The line may be empty.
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
            self.receive().inspect_err(|_| self.is_unresponsive = true)?;
        }
    }

    /// Reads up to the line whose first word is `last`, and returns the rest of that line. The earlier lines
    /// are passed to `each`.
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
            let Some(left) = self.timeout.checked_sub(self.asked.elapsed()) else {
                let cause = format!("it did not answer within {:.1} s", self.timeout.as_secs_f64());
                return Err(ClientError::Fault(FaultKind::Hang, cause));
            };
            let (before, began) = (self.buffer.len(), Instant::now());
            let is_open = self.pipes.receive(&mut self.buffer, left.min(TICK));
            if self.buffer.len() > before {
                self.received += self.buffer.len() - before;
                return Ok(());
            } else if !is_open || has_exited && began.elapsed() >= TICK {
                return Err(self.crash());
            }
            has_exited = !matches!(self.child.try_wait(), Ok(None));
        }
        Err(ClientError::Interrupted)
    }

    fn crash(&mut self) -> ClientError {
        let cause = self.await_exit().map_or("it closed its output".into(), |status| format!("it ended with {status}"));
        // A job scheduler signals every process of a job, and the signal may reach the engine before it reaches us.
        thread::sleep(TICK);
        if self.stop.load(Relaxed) { ClientError::Interrupted } else { ClientError::Fault(FaultKind::Crash, cause) }
    }

    fn await_exit(&mut self) -> Option<std::process::ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < EXIT_TIMEOUT => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if !self.is_unresponsive {
            // Every dialect ends on this word, or at the end of its input.
            self.send("quit");
            self.pipes.close_input();
            self.await_exit();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
