//! The build script: tabulates the chess attacks, and chooses the chess network to embed.

#[path = "games/chess/find_magics.rs"]
mod find_magics;
#[allow(dead_code, reason = "only the generator is needed here")]
#[path = "model/random.rs"]
mod random;

use std::env;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    find_magics::write_tables(&PathBuf::from(env::var("OUT_DIR")?))?;
    // The Makefile sets this for OpenBench.
    println!("cargo::rerun-if-env-changed=SECATEUR_EVALFILE");
    let custom = env::var("SECATEUR_EVALFILE").ok().filter(|path| !path.is_empty());
    let network = std::path::absolute(custom.unwrap_or("src/games/chess/chess.net".into()))?;
    println!("cargo::rustc-env=CHESS_NETWORK={}", network.display());
    Ok(())
}
