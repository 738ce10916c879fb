.PHONY: test-programs unit test test-extension bench-extension

test-programs: modules
	@$(SETUP) wasmtime test
	@cmake --preset wasi -DMUSTER_TESTS=ON --log-level=WARNING >/dev/null
	@$(call build,wasi)
	@$(call build,sanitize)

unit: test-programs ## The quick tests, which need no cluster.
	@build/sanitize/tests/unit_tests

test: package test-programs test-web ## All tests.
	@$(SETUP) cluster go examples
	@ctest --test-dir build/sanitize --output-on-failure --no-tests=error --parallel 3

test-extension: test-programs ## The plugin in the scheduler that MUSTER_EXTENSION_SCHEDULER names.
	@$(SETUP) cluster
	@build/sanitize/tests/cluster_tests '[extension]'

bench-extension: test-programs ## The plugin's cost in that scheduler, which it needs too.
	@$(SETUP) cluster
	@build/sanitize/tests/cluster_tests '[extension-benchmark]'

include tests/*/targets.mk
