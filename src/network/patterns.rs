//! Pattern tables as they are learned and stored. `docs/formats.md` gives the file's layout.
//!
//! A weight changes slowly over a game, so it is stored at a few knots and interpolated linearly between them.

use nom::Parser;
use nom::number::complete::{le_f32, le_u32};

use super::{Envelope, NetworkError, Shape, sparse};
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
        let (rest, rows) = sparse::read::<{ 2 * KNOTS }>(rest, weights)?;
        Envelope::close(bytes, rest)?;
        let knots = rows.into_iter().map(|row| bytemuck::must_cast::<_, [_; KNOTS]>(row).map(i16::from_le_bytes));
        let knots = knots.collect();
        Ok(Self { shape, wdl: WdlModel { even, spread }, knots })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (self.knots.len() as u32).to_le_bytes().to_vec();
        bytes.extend([self.wdl.even, self.wdl.spread].into_iter().flat_map(f32::to_le_bytes));
        let rows: Vec<_> = self.knots.iter().map(|knots| bytemuck::must_cast(knots.map(i16::to_le_bytes))).collect();
        sparse::write::<{ 2 * KNOTS }>(&rows, &mut bytes);
        ENVELOPE.seal(self.shape.game, bytes)
    }
}
