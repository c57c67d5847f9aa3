//! The move model, which predicts the move that a person would play. `docs/formats.md` gives the layout of its file.
//!
//! The active inputs of the position and of one move are summed into a small hidden layer. That passes through a ReLU
//! into one output, which is the move's logit.

use std::path::Path;

use nom::Parser;
use nom::bytes::complete::take;
use nom::number::complete::le_u32;

use super::file::{Envelope, NetworkError, read};
use crate::model::{Imitable, MoveInputs, Notation};

const ENVELOPE: Envelope = Envelope { magic: b"SECATMOV", version: 1, kind: "move model" };
pub const NEURONS: usize = 32;
/// A weight of 1.0 in the file, where each weight is a signed byte.
const ONE: f32 = 64.0;
pub const LARGEST_WEIGHT: f32 = i8::MAX as f32 / ONE;

pub type Row = [f32; NEURONS];

#[derive(Clone, Debug, PartialEq)]
pub struct MoveModel {
    /// A row for each input.
    pub hidden: Vec<Row>,
    pub output: Row,
}

impl MoveModel {
    pub fn load<G: Imitable + Notation>(path: &Path) -> Result<Self, NetworkError> {
        Self::from_bytes::<G>(&read(path, ENVELOPE)?)
    }

    pub fn from_bytes<G: Imitable + Notation>(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (rest, (inputs, neurons)) = (le_u32, le_u32).parse(ENVELOPE.open(bytes, G::NAME)?)?;
        if (inputs as usize, neurons as usize) != (G::MOVE_INPUTS, NEURONS) {
            return Err(NetworkError::Shape);
        }
        let (rest, (hidden, output)) = (take(G::MOVE_INPUTS * NEURONS), take(NEURONS)).parse(rest)?;
        Envelope::close(bytes, rest)?;
        let row = |bytes: &[u8]| std::array::from_fn(|neuron| f32::from(bytes[neuron] as i8) / ONE);
        Ok(Self { hidden: hidden.chunks_exact(NEURONS).map(row).collect(), output: row(output) })
    }

    pub fn to_bytes(&self, game: &str) -> Vec<u8> {
        let sizes = [self.hidden.len(), NEURONS].into_iter().flat_map(|size| (size as u32).to_le_bytes());
        let weights = self.hidden.as_flattened().iter().chain(&self.output);
        ENVELOPE.seal(game, sizes.chain(weights.map(|weight| (weight * ONE).round() as i8 as u8)))
    }

    /// The hidden layer for each move.
    pub fn activations(&self, inputs: &MoveInputs) -> Vec<Row> {
        let add = |mut sum: Row, &input: &u16| {
            sum.iter_mut().zip(&self.hidden[usize::from(input)]).for_each(|(sum, weight)| *sum += weight);
            sum
        };
        let position = inputs.of_position().iter().fold([0.0; NEURONS], add);
        inputs.of_moves().map(|active| active.iter().fold(position, add).map(|sum| sum.max(0.0))).collect()
    }

    pub fn logit(&self, activations: &Row) -> f32 {
        activations.iter().zip(&self.output).map(|(activation, weight)| activation * weight).sum()
    }

    pub fn logits(&self, inputs: &MoveInputs) -> Vec<f32> {
        self.activations(inputs).iter().map(|activations| self.logit(activations)).collect()
    }
}
