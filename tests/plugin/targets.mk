.PHONY: bench-plugin

bench-plugin: modules ## The plugin's cost for each node, against an empty guest's.
	@$(SETUP) go
	@.tools/go/bin/go -C tests/plugin test -run='^$$' -bench=. -benchtime=5000x
