# The JS binding and the visualizer.
.PHONY: web test-web lint-web format-web

WEB := host-shim/web
NPM := PATH="$(CURDIR)/.tools/node/bin:$$PATH" npm --prefix $(WEB) --loglevel=error
WEB_PACKAGES := $(WEB)/node_modules/.package-lock.json

$(WEB_PACKAGES): $(WEB)/package-lock.json scripts/pins.toml
	@$(SETUP) node
	@$(NPM) ci

web: $(WEB_PACKAGES) ## Fills build/dist/share/muster/web, and host-shim/web/dist for `npm pack`.
	@$(SETUP) native emscripten node
	@$(call build,emscripten)
	@rm -rf $(WEB)/dist
	@$(NPM) --silent run build
	@cp build/emscripten/wasm/muster-web.wasm $(WEB)/dist/
	@cp -R $(WEB)/dist build/dist/share/muster/web/module

test-web: web modules program ## The Node and browser tests.
	@$(SETUP) browser cluster
	@$(NPM) test

lint-web: $(WEB_PACKAGES) ## Biome and tsc.
	@$(SETUP) node
	@$(NPM) run lint

format-web: $(WEB_PACKAGES) ## Formats host-shim/web.
	@$(SETUP) node
	@$(NPM) run format
