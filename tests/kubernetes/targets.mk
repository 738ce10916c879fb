.PHONY: kubernetes test-kubernetes

KUBERNETES ?= 1.37
kubernetes_go := $(CURDIR)/.tools/go/bin/go -C tests/kubernetes

# The programs learn their version only from the linker.
kubernetes: ## Builds the API server and the scheduler that tests/kubernetes/go.mod pins.
	@$(SETUP) go
	@version=$$($(kubernetes_go) list -m -f '{{.Version}}' k8s.io/kubernetes) && \
	GOBIN=$(CURDIR)/.tools/kubernetes/bin $(kubernetes_go) install -gcflags=all=-dwarf=false \
		-ldflags="-s -X k8s.io/component-base/version.gitVersion=$$version" tool

test-kubernetes: export MUSTER_KUBERNETES = $(KUBERNETES)
test-kubernetes: kubernetes deploy-tools test-programs ## The cluster tests on them.
	@ctest --test-dir build/sanitize --output-on-failure --no-tests=error --parallel 3 \
		--label-regex 'cluster|deploy'
	$(if $(filter 1.37,$(KUBERNETES)),@$(deploy_test) pod_groups_test)
