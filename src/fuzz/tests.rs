use super::{TARGETS, feed, samples};
use crate::model::Random;

const SPLINTERS: [&str; 12] = ["0", "-1", "99999999999999999999", "65536", "é", "\0", " ", "\n", "/", "[", "\"", "nan"];

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let start = random.below(bytes.len().min(400) + 1);
    let stretch = start..bytes.len().min(start + random.below(6));
    let replacement = match random.below(4) {
        0 => Vec::new(),
        1 => vec![random.word() as u8; stretch.len()],
        2 => bytes[stretch.clone()].repeat(1 + random.below(20)),
        _ => SPLINTERS[random.below(SPLINTERS.len())].into(),
    };
    bytes.splice(stretch, replacement);
}

#[test]
fn no_parser_panics_on_damaged_samples() {
    let (scratch, mut random) = (tempfile::tempdir().unwrap(), Random::new(1));
    for target in TARGETS {
        let samples = samples(target);
        assert!(!samples.is_empty(), "{target}");
        for round in 0..200 {
            let mut bytes = samples[round % samples.len()].clone();
            (0..round % 7).for_each(|_| mutate(&mut bytes, &mut random));
            feed(target, &bytes, scratch.path());
        }
    }
}
