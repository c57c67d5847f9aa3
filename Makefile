# For OpenBench: make EXE=path [EVALFILE=network] [FEATURES=tune]. Everyone else runs `cargo build --release`.

EXE ?= secateur
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: all
all:
	SECATEUR_EVALFILE="$(EVALFILE)" cargo build --release --locked --features "$(FEATURES)" --target-dir target
	echo eval | target/release/secateur$(SUFFIX)
	cp target/release/secateur$(SUFFIX) "$(EXE)$(SUFFIX)"
