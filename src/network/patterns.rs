//! Pattern tables as they are learned and stored. `docs/formats.md` gives the file's layout.
//!
//! A weight changes slowly over a game, so it is stored at a few knots and interpolated linearly between them.

use nom::Parser;
use nom::bytes::complete::take;
use nom::number::complete::{le_f32, le_u32};

use super::{Envelope, NetworkError, Shape};
use crate::model::WdlModel;

pub const KNOTS: usize = 8;
pub(super) const ENVELOPE: Envelope = Envelope { magic: b"SECATPAT", version: 1, kind: "set of pattern tables" };

#[derive(Clone, Debug, PartialEq)]
pub struct PatternTables {
    pub shape: Shape,
    pub wdl: WdlModel,
    /// For each weight, its score at each knot.
    pub knots: Vec<[i16; KNOTS]>,
}

/// The share that each knot has in a stage's weights.
pub fn shares(stage: usize, stages: usize) -> [f32; KNOTS] {
    let place = (stage * (KNOTS - 1)) as f32 / (stages - 1).max(1) as f32;
    std::array::from_fn(|knot| (1.0 - (place - knot as f32).abs()).max(0.0))
}

impl PatternTables {
    /// The weights of one stage.
    pub fn stage(&self, stage: usize) -> Vec<i16> {
        let shares = shares(stage, self.shape.buckets).map(|share| (256.0 * share) as i32);
        let blend =
            |knots: &[i16; KNOTS]| knots.iter().zip(shares).map(|(&knot, share)| i32::from(knot) * share).sum::<i32>();
        self.knots.iter().map(|knots| (blend(knots) / 256) as i16).collect()
    }

    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Result<Self, NetworkError> {
        let (rest, (weights, even, spread)) = (le_u32, le_f32, le_f32).parse(ENVELOPE.open(bytes, shape.game)?)?;
        let weights = shape.pattern_weights.filter(|&count| count == weights as usize).ok_or(NetworkError::Shape)?;
        let (rest, present) = take(weights.div_ceil(8))(rest)?;
        let is_present = |weight: &usize| present[weight / 8] >> (weight % 8) & 1 == 1;
        let (rest, rows) = take(2 * KNOTS * (0..weights).filter(is_present).count())(rest)?;
        Envelope::close(bytes, rest)?;
        let mut knots = vec![[0; KNOTS]; weights];
        for (weight, row) in (0..weights).filter(is_present).zip(rows.as_chunks().0.as_chunks::<KNOTS>().0) {
            knots[weight] = row.map(i16::from_le_bytes);
        }
        Ok(Self { shape, wdl: WdlModel { even, spread }, knots })
    }

    /// Many patterns never come up, and their weights of zero are left out.
    pub fn to_bytes(&self) -> Vec<u8> {
        let is_present = |knots: &&[i16; KNOTS]| **knots != [0; KNOTS];
        let mut bytes = (self.knots.len() as u32).to_le_bytes().to_vec();
        bytes.extend([self.wdl.even, self.wdl.spread].into_iter().flat_map(f32::to_le_bytes));
        bytes.extend(
            self.knots.chunks(8).map(|eight| eight.iter().rfold(0, |bits, row| bits << 1 | u8::from(is_present(&row)))),
        );
        bytes.extend(self.knots.iter().filter(is_present).flatten().flat_map(|knot| knot.to_le_bytes()));
        ENVELOPE.seal(self.shape.game, bytes)
    }
}
