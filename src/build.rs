//! The build script: says which network each game embeds.
//!
//! `src/games/NAME/NAME.net` is named in `NAME_NETWORK`, unless `SECATEUR_EVALFILE` is a network for
//! that game. The Makefile sets that for OpenBench.

use std::error::Error;
use std::{env, fs, path};

/// Where a network file names its game.
const NAME_BYTES: std::ops::Range<usize> = 12..28;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=SECATEUR_EVALFILE");
    let mut custom = env::var("SECATEUR_EVALFILE").ok().filter(|path| !path.is_empty());
    let bytes = custom.as_ref().map(fs::read).transpose()?.unwrap_or_default();
    let its_game = String::from_utf8_lossy(bytes.get(NAME_BYTES).unwrap_or_default());
    for folder in fs::read_dir("src/games")? {
        let name = folder?.file_name().to_string_lossy().into_owned();
        let own = format!("src/games/{name}/{name}.net");
        if fs::exists(&own).unwrap_or(false) {
            let network = path::absolute(custom.take_if(|_| its_game.trim_end_matches('\0') == name).unwrap_or(own))?;
            println!("cargo::rustc-env={}_NETWORK={}", name.to_uppercase(), network.display());
        }
    }
    custom.map_or(Ok(()), |path| Err(format!("{path} is not a network for any of the games").into()))
}
