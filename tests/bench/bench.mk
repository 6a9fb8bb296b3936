# make bench              measures every row against its target
# make bench ONLY=dense   the files in tests/bench/rows/ or the rows whose name holds that text
# docs/performance.md has the method.

.PHONY: bench
bench:
	@.make/need build test
	@$(MAKE) -s -j$(JOBS) all tests/node_modules
	@node tests/bench/main.js $(ONLY)
