# A thin front to scripts/setup.py and the CMake presets. Each target installs what it lacks.
.PHONY: all modules program package image manifests lint format demo clean help
.NOTPARALLEL:

SETUP := python3 scripts/setup.py
build = { test -f build/$(1)/build.ninja || cmake --preset $(1) --log-level=WARNING; } && \
	cmake --build --preset $(1)

all: modules program web ## Fills build/dist.

modules: ## Only the WebAssembly modules.
	@$(SETUP) native wasi
	@$(call build,wasi)

program: ## Only the muster program.
	@$(SETUP) native wasmtime crates
	@$(call build,native)

package: all ## Makes build/muster-*.tar.gz.
	@cmake --build --preset native --target tarball

image: package ## Makes build/muster-*-image.tar, with no container engine.
	@$(SETUP) image
	@scripts/image.sh build/muster-*.tar.gz

manifests: ## Rewrites the kustomize files from the Helm chart.
	@$(SETUP) chart
	@scripts/manifests.sh host-shim/deploy

lint: test-programs lint-web ## Checks every language in the tree.
	@$(SETUP) lint go examples
	@scripts/lint.sh

format: format-web ## Formats them.
	@$(SETUP) lint go
	@scripts/lint.sh --fix

demo: all ## Schedules gangs on a local control plane. STAY=1 leaves it up.
	@$(SETUP) cluster
	@scripts/demo.sh $(if $(STAY),--stay)

clean: ## Removes build/.
	rm -rf build

help: ## Lists these targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

include host-shim/web/targets.mk
-include tests/targets.mk
