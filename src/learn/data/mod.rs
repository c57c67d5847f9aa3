//! The positions of self-play files, streamed and shuffled in bounded memory.
//!
//! A first pass cuts the files into chunks of about a hundred games. Each epoch deals the chunks at
//! random into windows that fit the memory, and shuffles one window at a time.

mod game_file;
pub mod labelling;
pub mod tape;

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

use rayon::prelude::*;

use super::selfplay::file::{FileError, Reader};
use crate::model::{Features, Notation, Random, Tactics, mix};
use game_file::GameFile;
use labelling::Labelled;
pub use labelling::Labelling;
use tape::{Run, Tape};

/// This much memory holds about fifty million chess positions.
pub const DEFAULT_MEBIBYTES: usize = 1400;
/// The first pass labels this many chunks at once for each thread.
const CHUNKS_AHEAD: usize = 8;
/// More held-out positions than this would not make their loss noticeably more accurate.
const MOST_HELD_OUT: usize = 1 << 20;

struct Chunk {
    source: usize,
    offset: u64,
    length: usize,
    checksum: u32,
    runs: usize,
    bytes: usize,
    /// The labelled positions are kept only if all the data fits in memory.
    tape: Option<Tape>,
}

/// Counts of the games and positions in the files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub games: u64,
    /// Games that repeat an earlier one, move for move from the end of the opening.
    pub duplicates: u64,
    pub lopsided: u64,
    pub positions: usize,
    pub held_out: usize,
}

/// Chunks that are in memory together.
pub struct Window {
    chunks: Vec<usize>,
    pub runs: usize,
}

pub struct Dataset {
    game: &'static str,
    labelling: Labelling,
    label: fn(&Labelling, &[u8]) -> Labelled,
    memory: usize,
    sources: Vec<GameFile>,
    chunks: Vec<Chunk>,
    /// The total size of all the chunks' tapes.
    bytes: usize,
    /// The held-out games of one chunk in every `held_out_stride`.
    held_out: Vec<Tape>,
    held_out_stride: usize,
    seen: HashSet<u64>,
    pub census: Census,
}

impl Dataset {
    /// `memory` is in bytes.
    pub fn new<G: Features + Tactics + Notation>(labelling: Labelling, memory: usize) -> Self {
        Self {
            game: G::NAME,
            labelling,
            label: Labelling::label::<G>,
            memory,
            sources: Vec::new(),
            chunks: Vec::new(),
            bytes: 0,
            held_out: Vec::new(),
            held_out_stride: 1,
            seen: HashSet::new(),
            census: Census::default(),
        }
    }

    /// Adds the games in the first `length` bytes of a file or pipe, where `-` is stdin. Returns a description of
    /// anything that had to be skipped.
    pub fn add(&mut self, path: &Path, length: u64) -> Result<Option<String>, FileError> {
        let (source, input) = GameFile::open(path)?;
        self.sources.push(source);
        let mut reader = Reader::new(input.take(length), self.game);
        let (mut offset, mut illegal) = (0, 0);
        loop {
            let ahead = std::iter::from_fn(|| reader.next_chunk().transpose());
            let chunks = match ahead.take(CHUNKS_AHEAD * rayon::current_num_threads()).collect::<Result<Vec<_>, _>>() {
                Ok(chunks) if chunks.is_empty() => break,
                // This is only a warning, because it may be a self-play file whose first bytes were lost in a crash.
                Err(cause @ FileError::Foreign) => return Ok(Some(format!("skipped: {cause}"))),
                other => other?,
            };
            let labelled: Vec<_> = chunks.par_iter().map(|chunk| (self.label)(&self.labelling, chunk)).collect();
            for (bytes, labelled) in chunks.iter().zip(labelled) {
                illegal += labelled.illegal;
                self.keep(bytes, offset, labelled)?;
                offset += bytes.len() as u64;
            }
        }
        Ok(match (reader.torn_bytes, illegal) {
            (0, 0) => (offset == 0).then(|| "skipped: it is empty".into()),
            (torn, 0) => Some(format!("skipped {torn} torn or damaged bytes")),
            (0, _) => Some(format!("skipped {illegal} games with an illegal move")),
            (torn, _) => {
                format!("skipped {torn} torn or damaged bytes, and {illegal} games with an illegal move").into()
            }
        })
    }

    fn keep(&mut self, chunk: &[u8], offset: u64, labelled: Labelled) -> io::Result<()> {
        let Labelled { training, held_out, games, lopsided, .. } = labelled;
        let source = self.sources.len() - 1;
        self.sources[source].keep(chunk)?;
        self.census.games += games.len() as u64;
        self.census.duplicates += games.into_iter().filter(|&game| !self.seen.insert(game)).count() as u64;
        self.census.lopsided += lopsided;
        self.census.positions += training.positions;
        self.census.held_out += held_out.positions;
        if self.chunks.len().is_multiple_of(self.held_out_stride) {
            self.held_out.push(held_out);
        }
        if self.census.held_out > MOST_HELD_OUT * self.held_out_stride {
            self.held_out = std::mem::take(&mut self.held_out).into_iter().step_by(2).collect();
            self.held_out_stride *= 2;
        }
        let (runs, bytes, checksum) = (training.runs().len(), training.bytes(), crc32fast::hash(chunk));
        if (self.bytes..self.bytes + bytes).contains(&self.memory) {
            self.chunks.iter_mut().for_each(|chunk| chunk.tape = None);
        }
        self.bytes += bytes;
        let tape = (self.bytes <= self.memory).then_some(training);
        self.chunks.push(Chunk { source, offset, length: chunk.len(), checksum, runs, bytes, tape });
        Ok(())
    }

    pub fn runs(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.runs).sum()
    }

    pub fn held_out(&self) -> Vec<Run<'_>> {
        self.held_out.iter().flat_map(Tape::runs).collect()
    }

    /// Hashes the games, their labelling and the memory limit, which together determine the batches.
    pub fn fingerprint(&self) -> u64 {
        let Labelling { look_ahead, result_weight, max_lead, .. } = self.labelling;
        let settings = [look_ahead.to_bits(), result_weight.to_bits(), max_lead.unwrap_or(-1) as u32];
        let words = settings.into_iter().chain(self.chunks.iter().map(|chunk| chunk.checksum));
        words.fold(self.memory as u64, |hash, word| mix(hash ^ u64::from(word)))
    }

    /// Deals the chunks at random into one epoch's windows, which are of about equal size.
    pub fn deal(&self, random: &mut Random) -> Vec<Window> {
        let mut order: Vec<_> = (0..self.chunks.len()).collect();
        random.shuffle(&mut order);
        let share = self.bytes.div_ceil(self.bytes.div_ceil(self.memory).max(1)).max(1);
        let (mut windows, mut dealt) = (Vec::<Window>::new(), 0);
        for index in order.into_iter().filter(|&index| self.chunks[index].runs > 0) {
            if dealt >= windows.len() * share {
                windows.push(Window { chunks: Vec::new(), runs: 0 });
            }
            let last = windows.len() - 1;
            windows[last].chunks.push(index);
            windows[last].runs += self.chunks[index].runs;
            dealt += self.chunks[index].bytes;
        }
        windows
    }

    /// Calls `work` with the shuffled runs of a window.
    pub fn shuffled<R>(&self, window: &Window, random: &mut Random, work: impl FnOnce(&[Run]) -> R) -> io::Result<R> {
        let chunks = || window.chunks.iter().map(|&index| &self.chunks[index]);
        let absent: Vec<_> = chunks().filter(|chunk| chunk.tape.is_none()).collect();
        let loaded = absent.into_par_iter().map(|chunk| self.load(chunk)).collect::<io::Result<Vec<_>>>()?;
        let mut runs = Vec::with_capacity(window.runs);
        chunks().filter_map(|chunk| chunk.tape.as_ref()).chain(&loaded).for_each(|tape| runs.extend(tape.runs()));
        random.shuffle(&mut runs);
        Ok(work(&runs))
    }

    fn load(&self, chunk: &Chunk) -> io::Result<Tape> {
        let bytes = self.sources[chunk.source].read_again(chunk.offset, chunk.length, chunk.checksum)?;
        Ok((self.label)(&self.labelling, &bytes).training)
    }
}
