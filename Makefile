SHELL := bash
.SHELLFLAGS := -euo pipefail -c
MAKEFLAGS += --no-print-directory

DEFAULT_IMG := $(shell sed -n 's/^ *image: //p' config/manager/deployment.yaml)
# The operator's image, for dist, docker-build and deploy.
IMG ?= $(DEFAULT_IMG)
# Where dist builds the plugin for. The image has the Linux ones.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/arm64 windows/amd64
# The packages that make test covers.
PACKAGES ?= ./...
# The packages that make test-race covers: those that run the operator's or the plugin's goroutines.
RACE_PACKAGES ?= $(addprefix ./internal/,cli cli/logs controller/... fission/traffic guard/... kube/... telemetry/tracing tenancy/activity)
# The envtest suites that make test-race covers. They mostly wait, so they run side by side.
RACE_SUITES := ./test/integration ./test/integration/tenancy
# A pattern for the files of those suites whose specs start background work. An empty pattern takes all files.
RACE_SPECS ?= (analysis|archives|pooled|rollout)_test|tenancy/
# More flags for Ginkgo in e2e and bench, such as --focus=canary.
GINKGO_FLAGS ?=
# How many specs make e2e runs at once.
E2E_PROCS ?= 6
# The specs that make e2e runs. It skips the install spec if that has passed with the present inputs.
E2E_LABELS = !extended$(shell hack/install-digest.sh | cmp -s - test/e2e/install.digest && echo ' && !install')
# The same for make e2e-extended. Its specs build large packages, so fewer of them run at once.
EXTENDED_LABELS = extended
EXTENDED_PROCS ?= 4
SOAK_FOR ?= 20m
# Flags of test/scale, such as -apps=200 or -patience=10m.
SCALE_FLAGS ?=
# How long fuzz runs each target, and a pattern for the targets' names or files.
FUZZ_TIME ?= 1m
FUZZ ?=

TOOLS := $(CURDIR)/bin/tools
TEST_TOOLS := kubernetes helm python node ruby perl php frameworks
LINT_TOOLS := lint lua python node ruby perl php frameworks
# The linters come with a Python of their own, so they go last.
export PATH := $(shell printf '$(TOOLS)/%s/bin:' $(TEST_TOOLS) lint lua)$(PATH):$(TOOLS)/prometheus/bin
export KUBEBUILDER_ASSETS ?= $(TOOLS)/kubernetes/bin
# A cache that checkouts share replays findings under another checkout's paths, where no exclusion matches them.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/cache/golangci-lint

CONTROLLER_GEN := go tool -modfile=hack/tools/go.mod controller-gen
# make lint runs go vet, so go test need not read every dependency again for it.
GO_TEST := go test -vet=off
# The race detector needs every package compiled again, which takes a third less time without inlining.
RACE := -race -gcflags=all=-l
GINKGO := go run github.com/onsi/ginkgo/v2/ginkgo
NODE_MODULES := test/runtimes/nodejs/node_modules
JS_LINT := hack/jslint/node_modules
MYPY := mypy --strict --cache-dir=bin/cache/mypy --python-executable=$(TOOLS)/frameworks/bin/python3
PRETTIER := $(JS_LINT)/.bin/prettier --check --print-width=120
GUARD_PYTHON := internal/language/python/worker internal/language/python/pyproject.py internal/language/conformance/testdata test/runtimes/python
GUARD_JS := internal/language/nodejs/worker internal/language/conformance/testdata test/runtimes/nodejs/server.js
CORPUS_PACKAGES := @aws-sdk/client-s3@3.1194.0 @babel/core@8.1.9 eslint@10.17.0 fastify@5.12.10 \
	lodash@4.18.1 mongoose@9.13.6 rxjs@7.8.2 webpack@5.114.2
GENERATED := api bundle charts config docs/api.md

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^##@/ { printf "\n%s\n", substr($$0, 5) } /^[a-z0-9-]+:.*## / { printf "  %-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

##@ Develop

.PHONY: build
build: ## Build the operator, the guard and the kubectl plugin into bin/.
	go build -o bin/ ./cmd/...

.PHONY: generate
generate: ## Regenerate the deep-copy methods.
	$(CONTROLLER_GEN) object paths=./api/...

.PHONY: manifests
manifests: ## Regenerate the CRDs and the operator's role, and from them the chart, the bundle and the API reference.
	$(CONTROLLER_GEN) crd rbac:roleName=operator paths='{./api/...,./internal/...}' output:crd:artifacts:config=config/crd/bases
	go run ./hack/release generate

.PHONY: check-generated
check-generated: ## Fail if a generated file is out of date.
	@sums() { find $(GENERATED) -type f -exec cksum {} + | sort; }; before=$$(sums); \
	$(MAKE) generate manifests; \
	diff <(echo "$$before") <(sums) || { echo "error: these generated files were out of date; commit them as they are now" >&2; exit 1; }

.PHONY: check-compatibility
check-compatibility: ## Fail if the CRDs or the exported Go API break users of the commit in hack/baseline.
	@baseline=$$(hack/baseline-tree.sh); go run ./hack/compatibility "$$baseline"

.PHONY: test
test: test-tools ## Run the unit tests and the envtest suites.
	$(GO_TEST) -timeout=30m $(PACKAGES)

.PHONY: test-extended
test-extended: ## Run all that .ci/run leaves out: the extended and install specs, test-race, test-conformance and test-faults.
	@hack/test-extended.sh

.PHONY: test-race
test-race: test-tools ## Run the tests of concurrent code under the race detector.
	$(GO_TEST) $(RACE) $(RACE_PACKAGES)
	$(GO_TEST) $(RACE) -timeout=20m $(RACE_SUITES) -ginkgo.focus-file='$(or $(RACE_SPECS),.)'

.PHONY: test-conformance
test-conformance: test-tools ## Run the conformance suite in the ways that make test does not: Pooled, unhardened, under the race detector, and under kubectl fnapp run.
	$(GO_TEST) -timeout=30m ./internal/language/conformance -pooled -race-guard
	$(GO_TEST) -timeout=30m ./internal/language/conformance -pooled -hardened=false
	$(GO_TEST) -timeout=30m ./internal/language/conformance -hardened=false -race-guard
	$(GO_TEST) -timeout=30m ./internal/language/conformance -local

.PHONY: test-faults
test-faults: test-tools ## Inject each fault at each of the operator's writes, in a run of its own.
	$(GO_TEST) -timeout=40m ./test/integration/faults -singly

.PHONY: compile-race
compile-race:
	go list $(RACE) -test -deps -export $(RACE_PACKAGES) $(RACE_SUITES) >/dev/null

.PHONY: fuzz
fuzz: test-tools ## Search for input that breaks a parser, for FUZZ_TIME each.
	@hack/fuzz.sh $(FUZZ_TIME) '$(FUZZ)'

.PHONY: test-alerts
test-alerts: prometheus ## Test the alert rules with promtool.
	hack/test-alerts.sh

.PHONY: corpus
corpus: test-tools ## Measure the static checks on all of Python's library, Go's source and a large node_modules.
	npm install --prefix bin/corpus --ignore-scripts --no-audit --no-fund $(CORPUS_PACKAGES)
	go test -v -timeout=1h ./internal/language/corpus -files=0 -corruptions=2000 -node-modules=$(CURDIR)/bin/corpus/node_modules

.PHONY: lint
lint: lint-go lint-shell lint-guards lint-gitops ## Run every linter.

.PHONY: lint-go
lint-go: lint-tools
	golangci-lint run
	cd hack/tools && golangci-lint run

.PHONY: lint-shell
lint-shell: lint-tools
	shellcheck --external-sources --source-path=SCRIPTDIR .ci/run $$(git ls-files '*.sh')

.PHONY: lint-guards
lint-guards: lint-tools
	ruff check $(GUARD_PYTHON)
	ruff format --check $(GUARD_PYTHON)
	$(MYPY) $(filter-out %/testdata,$(GUARD_PYTHON))
	$(JS_LINT)/.bin/tsc --project hack/jslint
	$(PRETTIER) $(GUARD_JS)
	hack/lint-scripts.sh

.PHONY: lint-gitops
lint-gitops: lint-tools
	cd config/argocd/lua && selene .
	ruff check examples
	ruff format --check examples
	for folder in gitops/apps/greeter/src services/{django,fastapi,flask,webhook}; do $(MYPY) --follow-untyped-imports --allow-untyped-calls examples/$$folder; done
	$(PRETTIER) 'examples/**/*.{mjs,ts}'

##@ Local cluster

.PHONY: cluster-up
cluster-up: ## Start the local cluster, or bring it up to date with the working tree.
	@hack/cluster/up.sh

.PHONY: cluster-up-full
cluster-up-full: ## The same with two nodes, a metrics server, Traefik and enforced NetworkPolicies.
	@hack/cluster/up.sh full

.PHONY: cluster-down
cluster-down: ## Stop the local cluster and remove its state.
	@hack/cluster/down.sh

.PHONY: cluster-baseline
cluster-baseline:
	@$(if $(E2E_KUBECONFIG),,hack/cluster/baseline.sh)

.PHONY: demo
demo: cluster-up ## Show plain Fission's problems, and the operator removing them.
	@hack/cluster/with-env.sh go run ./test/demo

.PHONY: e2e
e2e: prometheus cluster-baseline ## Run the end-to-end suite on the local cluster, or on E2E_KUBECONFIG and E2E_ROUTER_URL.
	hack/cluster/with-env.sh $(GINKGO) --procs=$(E2E_PROCS) --timeout=40m --label-filter='$(E2E_LABELS)' $(GINKGO_FLAGS) ./test/e2e

.PHONY: e2e-extended
e2e-extended: ## Run the end-to-end specs that take too long for every change.
	$(MAKE) e2e E2E_LABELS='$(EXTENDED_LABELS)' E2E_PROCS=$(EXTENDED_PROCS)

.PHONY: e2e-full
e2e-full: ## Run the specs that need the cluster of cluster-up-full, one at a time.
	FIGURES_PAGE=$(CURDIR)/docs/benchmarks.md hack/cluster/with-env.sh $(GINKGO) --timeout=90m $(GINKGO_FLAGS) ./test/full

.PHONY: soak
soak: ## Change apps at random under load for SOAK_FOR, while the cluster is disrupted.
	FUNCTIONAPP_SOAK_FOR=$(SOAK_FOR) FIGURES_PAGE=$(if $(filter 20m,$(SOAK_FOR)),$(CURDIR)/docs/benchmarks.md) \
		hack/cluster/with-env.sh $(GINKGO) -v --silence-skips --timeout=24h --label-filter=soak $(GINKGO_FLAGS) ./test/e2e

.PHONY: bench
bench: bench-cluster bench-scale ## Run all the benchmarks, and write their figures into the docs.

.PHONY: bench-cluster
bench-cluster: ## Run the benchmarks that need a cluster.
	FIGURES_PAGE=$(CURDIR)/docs/benchmarks.md hack/cluster/with-env.sh $(GINKGO) --timeout=3h $(GINKGO_FLAGS) ./test/bench

.PHONY: bench-scale
bench-scale: ## Measure the operator with 1,000 and 10,000 apps, on envtest. SCALE_FLAGS has other sizes.
	@hack/install-tools.sh kubernetes
	go build -o bin/ ./cmd/manager
	FIGURES_PAGE=$(if $(filter -apps% -tenants% -outputs%,$(SCALE_FLAGS)),,$(CURDIR)/docs/benchmarks.md) \
		$(GINKGO) --timeout=60m $(GINKGO_FLAGS) ./test/scale -- -operator=$(CURDIR)/bin/manager $(SCALE_FLAGS)

.PHONY: record-statuses
record-statuses: ## Record, on a cluster, the statuses on which the Argo CD scripts are tested.
	RECORD_STATUSES_TO=$(CURDIR)/test/gitops/testdata $(MAKE) e2e GINKGO_FLAGS=--label-filter=record

##@ Install

.PHONY: dist
dist: ## Build the release files into dist/, for image IMG and PLATFORMS.
	@hack/dist.sh dist $(IMG) $(PLATFORMS)

.PHONY: docker-build
docker-build: ## Build the operator's image as IMG.
	docker build --tag $(IMG) .

.PHONY: deploy
deploy: ## Install the operator, with image IMG, into the current cluster.
	kubectl kustomize config/default | sed 's|image: $(DEFAULT_IMG)|image: $(IMG)|' | kubectl apply --server-side --force-conflicts -f -

.PHONY: undeploy
undeploy: ## Remove the operator from the current cluster. Its CRDs and your apps stay, and keep serving.
	kubectl delete --ignore-not-found --kustomize config/default --selector 'app.kubernetes.io/component!=crd'

# Tools. Each target that needs one asks for it.

.PHONY: test-tools
test-tools: $(NODE_MODULES)
	@hack/install-tools.sh $(TEST_TOOLS)

.PHONY: lint-tools
lint-tools: $(JS_LINT) $(NODE_MODULES)
	@hack/install-tools.sh $(LINT_TOOLS)

.PHONY: prometheus
prometheus:
	@hack/install-prometheus.sh

$(NODE_MODULES) $(JS_LINT): %/node_modules: %/package.json
	@hack/install-tools.sh node
	cd $(@D) && npm install --no-audit --no-fund --no-package-lock
	@touch $@
