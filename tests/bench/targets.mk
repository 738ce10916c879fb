.PHONY: bench

bench: modules ## Against Kubernetes' Go, and against no planning. ONLY=watch,merge picks cases.
	@$(SETUP) wasmtime test cluster go
	@cmake --preset native -B build/bench -DMUSTER_TESTS=ON --log-level=WARNING
	@cmake --build build/bench --target bench
	@.tools/go/bin/go -C tests/upstream build -o ../../build/bench/upstream ./bench
	@build/bench/tests/bench --order decl $(ONLY)
