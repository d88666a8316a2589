.DEFAULT_GOAL := help
.PHONY: help test lint generate stack soak bench dist

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

# With the race detector come checks of unsafe pointers, which would take most of the time of SQLite, as it is translated from C.
UNCHECKED = -gcflags=modernc.org/...=-d=checkptr=0
GO_TEST = GOFLAGS="$$(go env GOFLAGS) $(UNCHECKED)" go test -race -timeout 60m

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' Makefile

# End-to-end packages run one at a time. Each fills the machine with servers, and more would make requests miss their deadlines.
test: ## Run every test under the race detector; on Debian or Ubuntu, install what they need
	@scripts/need.sh redis mysql chromium gcc python3
	$(GO_TEST) $$(go list ./... | grep -v /test/)
	$(GO_TEST) -p 1 ./test/...

lint: node_modules/.package-lock.json ## Run golangci-lint, with the import rules, go vet, ESLint, tsc, flake8 and mypy; check the generated code
	go tool templ generate -check -path adapters/notebook/pages
	scripts/golangci-lint.sh run ./...
	go vet ./...
	npm run --silent lint
	@scripts/need.sh flake8 mypy
	flake8 examples
	mypy --strict --cache-dir=/dev/null examples

generate: ## Format the pages' templates, and compile them to Go
	go tool templ fmt adapters/notebook/pages
	go tool templ generate -path adapters/notebook/pages

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

# Built first, because `go run` would not pass on the signal to drain and stop.
stack: ## Serve in full mode on a local Redis and MySQL, with their data in .stack/
	@scripts/need.sh redis mysql
	go build -o bin/ ./cmd/thumbnote ./cmd/thumbstack
	@bin/thumbstack bin/thumbnote serve

soak: ## Run the fault and linearizability tests for much longer
	@scripts/need.sh redis mysql gcc
	THUMBNOTE_SOAK=1 $(GO_TEST) -count=1 ./test/faults

bench: ## Run the benchmark; flags go in ARGS='...'
	@scripts/need.sh redis mysql wrk
	go run ./cmd/thumbbench $(ARGS)

dist: ## Build release archives and their checksums in dist/
	@scripts/need.sh zip
	scripts/dist.sh '$(VERSION)'
