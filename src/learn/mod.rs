//! Learning an evaluation: play against itself, then fit a network to the games.

mod adam;
mod calibrate;
mod dataset;
mod families;
mod layers;
mod records;
mod selfplay;
#[cfg(test)]
mod tests;
mod trainer;

pub use dataset::Dataset;
pub use records::RecordWriter;
pub use selfplay::SelfPlay;
pub use trainer::{Schedule, Trainer};
