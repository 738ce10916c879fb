.PHONY: bench

bench: modules ## Against Volcano, Kueue and Kubernetes' Go. ONLY=watch,merge picks cases.
	@$(SETUP) wasmtime test cluster go
	@cmake --preset native -B build/bench -DMUSTER_TESTS=ON --log-level=WARNING
	@cmake --build build/bench --target bench
	@.tools/go/bin/go -C tests/upstream build -o ../../build/bench/upstream ./bench
	@.tools/go/bin/go -C tests/bench/kueue vet
	@.tools/go/bin/go -C tests/bench/kueue build -o ../../../build/bench/kueue
	@build/bench/tests/bench --order decl $(ONLY)
