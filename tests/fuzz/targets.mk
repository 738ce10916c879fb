.PHONY: fuzz

FUZZER := build/sanitize/fuzz/fuzzer
FUZZ ?= $(shell $(FUZZER) 2>&1 | sed -n 's/^targets://p')
FUZZ_SECONDS ?= 60

fuzz: test-programs ## Runs each target in FUZZ, or all, for FUZZ_SECONDS, and keeps what it learns.
	@set -e; for target in $(FUZZ); do \
		echo "fuzz: $$target"; \
		mkdir -p build/sanitize/fuzz/$$target/corpus; \
		$(FUZZER) $$target -max_total_time=$(FUZZ_SECONDS) -verbosity=0 -print_final_stats=1 \
			build/sanitize/fuzz/$$target/corpus; \
	done
