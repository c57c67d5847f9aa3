//! The pipes to and from an engine. An engine that neither reads nor writes cannot block the referee on them.

use std::io::{self, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

const CHUNK: usize = 16 << 10;
/// An engine that has written this many unread bytes must wait for the referee.
const MOST_UNREAD: usize = 8 << 20;

pub trait Pipes {
    /// Sending cannot fail. If the engine has gone, its output closes.
    fn send(&mut self, text: String);

    /// Adds to `buffer` what arrives within `timeout`, which may be nothing. Returns false once the output has closed.
    fn receive(&mut self, buffer: &mut Vec<u8>, timeout: Duration) -> bool;

    fn close_input(&mut self);
}

/// The output of an engine that `ponders` is read all the time, because a full pipe would halt its search.
pub fn connect(input: ChildStdin, output: ChildStdout, ponders: bool) -> io::Result<Box<dyn Pipes>> {
    match ponders {
        #[cfg(unix)]
        false => Ok(Box::new(polled::Polled::new(input, output)?)),
        _ => Ok(Box::new(Threaded::new(input, output)?)),
    }
}

/// Each pipe has a thread of its own.
struct Threaded {
    input: Option<Sender<String>>,
    output: Arc<(Mutex<Unread>, Condvar)>,
}

#[derive(Default)]
struct Unread {
    bytes: Vec<u8>,
    /// Either the engine or the referee has closed its end.
    is_closed: bool,
}

impl Threaded {
    fn new(mut stdin: ChildStdin, mut stdout: ChildStdout) -> io::Result<Self> {
        let (input, texts) = mpsc::channel::<String>();
        let pipes = Self { input: Some(input), output: Arc::default() };
        let output = Arc::clone(&pipes.output);
        thread::Builder::new().spawn(move || texts.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let ((unread, changed), mut chunk) = (&*output, [0; CHUNK]);
            loop {
                let read = stdout.read(&mut chunk);
                let mut unread = unread.lock();
                match read {
                    Ok(length @ 1..) => unread.bytes.extend(&chunk[..length]),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => unread.is_closed = true,
                }
                changed.notify_all();
                changed.wait_while(&mut unread, |unread| unread.bytes.len() >= MOST_UNREAD && !unread.is_closed);
                if unread.is_closed {
                    break;
                }
            }
        })?;
        Ok(pipes)
    }
}

impl Pipes for Threaded {
    fn send(&mut self, text: String) {
        let _ = self.input.as_ref().map(|input| input.send(text));
    }

    fn receive(&mut self, buffer: &mut Vec<u8>, timeout: Duration) -> bool {
        let (mut unread, changed) = (self.output.0.lock(), &self.output.1);
        changed.wait_while_for(&mut unread, |unread| unread.bytes.is_empty() && !unread.is_closed, timeout);
        let is_open = !unread.bytes.is_empty() || !unread.is_closed;
        buffer.append(&mut unread.bytes);
        changed.notify_all();
        is_open
    }

    fn close_input(&mut self) {
        self.input = None;
    }
}

impl Drop for Threaded {
    fn drop(&mut self) {
        self.output.0.lock().is_closed = true;
        self.output.1.notify_all();
    }
}

#[cfg(unix)]
mod polled {
    use rustix::event::{PollFd, PollFlags, poll};

    use super::*;

    /// The referee's own thread serves both pipes. In very fast games, waking other threads costs more than the moves do.
    pub struct Polled {
        input: Option<ChildStdin>,
        output: ChildStdout,
        unsent: Vec<u8>,
        chunk: Vec<u8>,
    }

    impl Polled {
        pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
            rustix::io::ioctl_fionbio(&input, true)?;
            Ok(Self { input: Some(input), output, unsent: Vec::new(), chunk: vec![0; CHUNK] })
        }

        fn flush(&mut self) {
            match self.input.as_mut().map(|input| input.write(&self.unsent)) {
                Some(Ok(length)) => drop(self.unsent.drain(..length)),
                Some(Err(error)) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
                _ => self.unsent.clear(),
            }
        }
    }

    impl Pipes for Polled {
        fn send(&mut self, text: String) {
            self.unsent.extend(text.as_bytes());
            self.flush();
        }

        fn receive(&mut self, buffer: &mut Vec<u8>, timeout: Duration) -> bool {
            let mut pipes = vec![PollFd::new(&self.output, PollFlags::IN)];
            let input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
            pipes.extend(input.map(|input| PollFd::new(input, PollFlags::OUT)));
            // A signal interrupts the wait, and the caller then checks its stop flag.
            let is_readable =
                poll(&mut pipes, timeout.try_into().ok().as_ref()).is_ok() && !pipes[0].revents().is_empty();
            if !self.unsent.is_empty() {
                self.flush();
            }
            match is_readable.then(|| self.output.read(&mut self.chunk)) {
                Some(Ok(length @ 1..)) => buffer.extend(&self.chunk[..length]),
                Some(_) => return false,
                None => {}
            }
            true
        }

        fn close_input(&mut self) {
            self.input = None;
        }
    }
}
