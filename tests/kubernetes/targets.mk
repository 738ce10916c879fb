.PHONY: kubernetes test-kubernetes

KUBERNETES ?= 1.37
kubernetes_go := $(CURDIR)/.tools/go/bin/go -C tests/kubernetes

# Without its version, which its own build would set, the API server calls itself v0.0.0.
kubernetes: ## Builds the API server and the scheduler that tests/kubernetes/go.mod pins.
	@$(SETUP) go
	@version=$$($(kubernetes_go) list -m -f '{{.Version}}' k8s.io/kubernetes) && \
	GOBIN=$(CURDIR)/.tools/kubernetes/bin $(kubernetes_go) install -gcflags=all=-dwarf=false \
		-ldflags="-s -X k8s.io/component-base/version.gitVersion=$$version" tool
