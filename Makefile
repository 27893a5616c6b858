GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := $(CURDIR)/.tools/$(GOLANGCI_LINT_VERSION)/golangci-lint

.PHONY: build test lint bench

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/tenon

test:
	$(if $(TENON_CONFORMANCE_DIR),,@echo "TENON_CONFORMANCE_DIR is not set: skipping the conformance tests.")
	go test ./...

lint: $(GOLANGCI_LINT) web/node_modules
	$(GOLANGCI_LINT) run
	cd bench && $(GOLANGCI_LINT) run
	go mod tidy -diff
	cd web && npm run lint

bench:
	cd bench && go run .

$(GOLANGCI_LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

web/node_modules: web/package-lock.json
	cd web && npm ci --ignore-scripts
	touch $@
