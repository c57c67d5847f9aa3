//! The `--plies` of `selfplay` and `learn`.

use clap::{Args, value_parser};

use crate::cli::Failure;
use crate::engine::Learnable;

#[derive(Args)]
pub struct CutArgs {
    /// Cut most self-play games short after this many moves past the opening [default: play them out]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    plies: Option<u16>,
}

impl CutArgs {
    pub fn plies<G: Learnable>(&self) -> Result<Option<usize>, Failure> {
        if self.plies.is_some() && G::ENDS_IN_MARGIN {
            return Err(format!("--plies cannot cut {} short: only its end tells the margin", G::NAME).into());
        }
        Ok(self.plies.map(usize::from))
    }
}
