//! Input and output for the human player: a terminal with line editing and colour, or plain pipes.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use anstream::{AutoStream, ColorChoice};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

/// A line from a pipe may never end, so it is refused at this many bytes. No move is that long.
const MAX_LINE_BYTES: u64 = 4096;

pub struct Terminal {
    editor: Option<DefaultEditor>,
    output: Box<dyn Write>,
    pub has_colour: bool,
}

impl Terminal {
    /// Output goes to stderr if the record needs stdout.
    pub fn open(is_stdout_taken: bool) -> Result<Self, ReadlineError> {
        let (choice, output): (_, Box<dyn Write>) = if is_stdout_taken {
            (AutoStream::choice(&io::stderr()), Box::new(anstream::stderr()))
        } else {
            (AutoStream::choice(&io::stdout()), Box::new(anstream::stdout()))
        };
        // Pasted lines are moves, to be taken one at a time.
        let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
        let can_edit = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = can_edit.then(|| DefaultEditor::with_config(config)).transpose()?;
        Ok(Self { editor, output, has_colour: choice != ColorChoice::Never })
    }

    /// The game goes on when nobody reads the output, so that its record is not lost.
    pub fn say(&mut self, text: impl Display) {
        let _ = writeln!(self.output, "{text}");
    }

    /// Reads a line. Returns None once the input has ended, or after Ctrl-C.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        if let Some(editor) = &mut self.editor {
            return match editor.readline(prompt) {
                Ok(line) => Ok(Some(line)),
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Ok(Some(char::REPLACEMENT_CHARACTER.into()))
                }
                Err(error) => Err(io::Error::other(error)),
            };
        }
        let _ = write!(self.output, "{prompt}").and_then(|()| self.output.flush());
        let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
        if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64 == MAX_LINE_BYTES {
            return Err(io::Error::other(format!("a line of the input has {MAX_LINE_BYTES} bytes or more")));
        }
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        // A terminal has echoed the line already, but a pipe has not.
        if !input.is_terminal() || bytes.is_empty() {
            self.say(line.replace(char::is_control, " "));
        }
        Ok((!bytes.is_empty()).then_some(line))
    }
}
