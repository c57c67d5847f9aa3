//! The pattern network as it is stored, and its output layer. `docs/formats.md` gives the file's layout.
//!
//! Each pattern's pieces select a row of weights, and the rows are summed into one hidden layer. That layer has a few
//! channels for each symmetry of the board, and a pattern's place on the board permutes its row to match. The network is
//! thereby equivariant (Cohen and Welling, 2016): it learns each pattern once, and still knows which patterns are neighbours.

use bytemuck::{Pod, Zeroable};
use nom::Parser;
use nom::multi::count;
use nom::number::complete::{le_f32, le_i16, le_u32};

use super::{Envelope, NetworkError, Shape, sparse};
use crate::model::patterns::{STAGES, Symmetry};
use crate::model::{Score, WdlModel};

pub const CHANNELS: usize = 8;
pub const NEURONS: usize = Symmetry::COUNT * CHANNELS;
/// A hidden weight of 1.0.
pub const HIDDEN_ONE: i32 = 128;
/// The level at which a neuron clips. Its square fits 16 bits.
pub const CLIP: i16 = 255;
pub(super) const ENVELOPE: Envelope = Envelope { magic: b"SECATPNN", version: 1, kind: "pattern network" };

/// The weights that one input adds to the hidden layer. They fill one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [i8; NEURONS]);

impl Row {
    #[inline(always)]
    pub fn add_to(&self, sums: &mut [i16; NEURONS]) {
        *sums = std::array::from_fn(|neuron| sums[neuron] + i16::from(self.0[neuron]));
    }
}

/// The biases and the output layer for one stage of the game. Every symmetry of a channel shares them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub biases: [i16; CHANNELS],
    /// The score that a neuron of 1.0 adds.
    pub weights: [i16; CHANNELS],
    pub offset: i16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PatternNetwork {
    pub shape: Shape,
    /// The WDL model of each bucket.
    pub wdl: Vec<WdlModel>,
    pub stages: Vec<Stage>,
    pub rows: Vec<Row>,
}

impl Stage {
    /// Applies SCReLU to the `sums` of a position's rows, and gives its score.
    #[inline(always)]
    pub fn score(&self, sums: &[i16; NEURONS]) -> Score {
        let mut squares = [0u32; CHANNELS];
        for sums in sums.as_chunks::<CHANNELS>().0 {
            for channel in 0..CHANNELS {
                let neuron = sums[channel].wrapping_add(self.biases[channel]).clamp(0, CLIP) as u16;
                squares[channel] += u32::from(neuron * neuron);
            }
        }
        let total: i64 =
            squares.iter().zip(self.weights).map(|(&sum, weight)| i64::from(sum) * i64::from(weight)).sum();
        Score::estimate((total / i64::from(HIDDEN_ONE * HIDDEN_ONE)) as i32 + i32::from(self.offset))
    }
}

impl PatternNetwork {
    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Result<Self, NetworkError> {
        let (rest, rows) = le_u32(ENVELOPE.open(bytes, shape.game)?)?;
        let rows = shape.pattern_rows.filter(|&count| count == rows as usize).ok_or(NetworkError::Shape)?;
        let pair = (le_f32, le_f32).map(|(even, spread)| WdlModel { even, spread });
        let channels = || count(le_i16, CHANNELS).map(|numbers| std::array::from_fn(|at| numbers[at]));
        let stage = (channels(), channels(), le_i16).map(|(biases, weights, offset)| Stage { biases, weights, offset });
        let (rest, (wdl, stages)) = (count(pair, shape.buckets), count(stage, STAGES)).parse(rest)?;
        let (rest, rows) = sparse::read::<NEURONS>(rest, rows)?;
        Envelope::close(bytes, rest)?;
        Ok(Self { shape, wdl, stages, rows: rows.into_iter().map(bytemuck::must_cast).collect() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (self.rows.len() as u32).to_le_bytes().to_vec();
        bytes.extend(self.wdl.iter().flat_map(|wdl| [wdl.even, wdl.spread]).flat_map(f32::to_le_bytes));
        let numbers = |stage: &Stage| [&stage.biases[..], &stage.weights, &[stage.offset]].concat();
        bytes.extend(self.stages.iter().flat_map(numbers).flat_map(i16::to_le_bytes));
        sparse::write::<NEURONS>(bytemuck::cast_slice(&self.rows), &mut bytes);
        ENVELOPE.seal(self.shape.game, bytes)
    }
}
