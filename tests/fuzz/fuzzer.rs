//! libFuzzer on the target named by `TARGET`, in a folder of its own. Start it with `run`.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use secateur::fuzz::{TARGETS, feed, samples};

static TARGET: LazyLock<String> = LazyLock::new(|| env::var("TARGET").unwrap_or_default());

/// Without a target, it lists them.
fn prepare() {
    if TARGET.is_empty() {
        println!("{}", TARGETS.join(" "));
        process::exit(0);
    }
    for (number, sample) in samples(&TARGET).iter().enumerate() {
        fs::write(format!("corpus/sample-{number}"), sample).expect("the corpus folder is writable");
    }
}

libfuzzer_sys::fuzz_target!(init: prepare(), |bytes: &[u8]| feed(&TARGET, bytes, Path::new(".")));
