export SWARMWRIGHT_CACHE ?= /var/cache/swarmwright
# dev/setup fills this directory only if PATH lacks a tool.
export PATH := $(SWARMWRIGHT_CACHE)/tools/bin:$(PATH)

MAVEN := mvn --batch-mode --no-transfer-progress
DOCKER_VERSIONS := 20.10 26 28
SEEDS ?= 1-20

.PHONY: help engine demo test scenarios lint dist matrix bench soak repeat differential

help:
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile | expand -t 14

engine: ## Build engine/target/swarmwright-engine.jar
	$(MAVEN) --quiet -Dquick -DskipTests package

demo: ## Renumber a three-node swarm with a database, and show before and after (root)
	@dev/setup java lab ansible
	@dev/demo/run

test: ## Run the linters, type checkers and tests (root)
	@dev/setup java lab checkers oldest-ansible packaged-guest
	@dev/test

scenarios: ## Run the guide, the long Molecule scenarios and the tests of firewalls, one after another (root)
	@dev/setup java lab guest checkers oldest-ansible
	@LANES=1 dev/test pytest-guide pytest-canary pytest-create_swarm molecule-renumber molecule-gwbridge molecule-mtu molecule-traffic
	pytest dev/tests/firewalls_in_guest.py dev/tests/probe_in_guest.py

lint: ## Run the linters and type checkers
	@dev/setup java checkers
	$(MAVEN) --quiet spotless:check test-compile
	@dev/lint

dist: ## Build the collection's tarball in build/
	@dev/setup java ansible
	@dev/dist build

matrix: ## Run the Java integration tests on each Docker version, and on LAB_DOCKERD if set (root)
	@dev/setup java lab
	@test -z "$(LAB_DOCKERD)" || "$(LAB_DOCKERD)/dockerd" --version
	@failed=; for version in $(DOCKER_VERSIONS); do \
	  LAB_DOCKER=$$version LAB_DOCKERD= $(MAVEN) verify -Plab,matrix || failed="$$failed $$version"; \
	done; \
	if [ -n "$(LAB_DOCKERD)" ]; then \
	  LAB_DOCKER=28 LAB_DOCKERD="$$(realpath "$(LAB_DOCKERD)")" $(MAVEN) verify -Plab,matrix || failed="$$failed $(LAB_DOCKERD)"; \
	fi; \
	test -z "$$failed" || { echo "Failed on Docker$$failed"; exit 1; }

bench: ## Measure the figures of docs/performance.md (root)
	@dev/setup java lab guest ansible community
	COMMUNITY_BIN=$(SWARMWRIGHT_CACHE)/tools-community/bin dev/bench/run

soak: ## Change networks under random faults: SEEDS=1-200, MINUTES=60 for a limit, TRAFFIC=yes for requests (root)
	@dev/setup java lab ansible $(if $(TRAFFIC),guest)
	dev/soak/run $(SEEDS) $(if $(MINUTES),--minutes $(MINUTES)) $(if $(TRAFFIC),--traffic)

repeat: ## Renumber healthy swarms twenty times: SHAPES="2/1 5/3" and ROUNDS=1 for less (root)
	@dev/setup java lab ansible
	dev/soak/repeat $(SHAPES) $(if $(ROUNDS),--rounds $(ROUNDS))

differential: ## Compare docker_network with community.docker's (root)
	@dev/setup java lab checkers community
	COMMUNITY_BIN=$(SWARMWRIGHT_CACHE)/tools-community/bin pytest dev/differential
