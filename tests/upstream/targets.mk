.PHONY: test-upstream

test-upstream: modules ## Compares with Kubernetes' code. Takes SEQUENCES=N, or SEED=N for one.
	@$(SETUP) go
	@.tools/go/bin/go -C tests/upstream test -count=1 -vet=off -v -timeout=0 . \
		$(if $(SEQUENCES),-sequences=$(SEQUENCES)) $(if $(SEED),-run=Sequences -seed=$(SEED))
