# A thin front to scripts/setup.py and the CMake presets. Each target installs what it lacks.
.PHONY: all modules program package test-programs test test-extension bench-extension unit lint format demo clean
.NOTPARALLEL:

SETUP := python3 scripts/setup.py
build = { test -f build/$(1)/build.ninja || cmake --preset $(1) --log-level=WARNING; } && \
	cmake --build --preset $(1)

all: modules program web ## Fills build/dist.

modules:
	@$(SETUP) native wasi
	@$(call build,wasi)

program:
	@$(SETUP) native wasmtime
	@$(call build,native)

package: all ## Makes build/muster-*.tar.gz.
	@cmake --build --preset native --target tarball

test-programs: modules
	@$(SETUP) wasmtime test
	@$(call build,sanitize)

unit: test-programs ## The quick tests, which need no cluster.
	@build/sanitize/tests/unit_tests

test: package test-programs test-web ## All tests.
	@$(SETUP) cluster go examples
	@ctest --test-dir build/sanitize --output-on-failure --no-tests=error --parallel 3

test-extension: test-programs ## Needs MUSTER_EXTENSION_SCHEDULER; see docs/plugin.md.
	@$(SETUP) cluster
	@build/sanitize/tests/cluster_tests '[extension]'

bench-extension: test-programs ## Likewise.
	@$(SETUP) cluster
	@build/sanitize/tests/cluster_tests '[extension-benchmark]'

lint: test-programs lint-web
	@$(SETUP) lint go examples
	@scripts/lint.sh

format: format-web
	@$(SETUP) lint go
	@scripts/lint.sh --fix

demo: all
	@$(SETUP) cluster
	@scripts/demo.sh $(if $(STAY),--stay)

clean:
	rm -rf build

include tests/*/targets.mk
