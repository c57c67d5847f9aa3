//! The engine plays one game against itself: `cargo run --release --example self_play -- othello`.

use std::time::Duration;

use secateur::{Engine, Error, Limit, Position};

fn main() -> Result<(), Error> {
    let game = std::env::args().nth(1).unwrap_or("chess".into());
    let mut position = Position::start(&game)?;
    let mut engine = Engine::new(&game)?;
    while position.outcome().is_none() {
        let found = engine.search(&position, Limit::Time(Duration::from_millis(20)), |_lines| ())?;
        let Some(best) = found.line.first() else { break };
        println!("{best}: {:?} at depth {}", found.score, found.depth);
        position.play(best)?;
    }
    println!("{}\nFor the {:?} player: {:?}", position.diagram(), position.mover(), position.outcome());
    Ok(())
}
