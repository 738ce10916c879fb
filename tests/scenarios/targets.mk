.PHONY: bench-simulate
bench-simulate: all ## Times what-ifs on clusters of up to 5,000 nodes and 150,000 pods.
	@tests/scenarios/bench.sh
