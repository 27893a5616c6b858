GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := $(CURDIR)/.tools/$(GOLANGCI_LINT_VERSION)/golangci-lint

PLATFORMS := $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)

.PHONY: build dist test fuzz lint bench

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/tenon

dist:
	.ci/dist $(PLATFORMS)

# With cmd/tenon/default.pgo, the tests would compile every dependency twice.
test: export GOFLAGS += -pgo=off
test:
	$(if $(TENON_CONFORMANCE_DIR),,@echo "TENON_CONFORMANCE_DIR is not set: skipping the conformance tests.")
	@for program in chromium lua5.4 nvim mcs; do command -v $$program >/dev/null || echo "$$program is not on the PATH: skipping the tests that need it."; done
	$(if $(and $(TENON_TEST_DATABASE),$(TENON_TEST_BLOBS)),,@echo "Skipping the tests on PostgreSQL and S3: run .ci/with-services make test.")
	@test -d web/node_modules/axe-core || echo "axe-core is not installed: skipping the accessibility checks. Run npm ci in web/."
	go test ./...

FUZZTIME := 1m
fuzz:
	grep -ro --include=fuzz_test.go '^func Fuzz[A-Za-z]*' . | while read -r file target; do \
		go test $$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x </dev/null || exit; \
	done

lint: $(GOLANGCI_LINT) web/node_modules web/browser/node_modules editors/vscode/node_modules
	$(GOLANGCI_LINT) run
	cd bench/peers && $(GOLANGCI_LINT) run
	go mod tidy -diff
	cd web && npm run lint
	cd editors/vscode && npx tsc --noEmit

bench:
	go run ./bench -write

$(GOLANGCI_LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

%/node_modules: %/package-lock.json
	cd $* && npm ci --ignore-scripts
	touch $@
