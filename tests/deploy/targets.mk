.PHONY: deploy-tools test-upgrade

deploy_test = cd tests/deploy && python3 -B -m unittest --buffer

deploy-tools: image
	@$(SETUP) chart cluster container

test: deploy-tools

build/b72e8aa/build/dist/bin/muster:
	@mkdir -p build/b72e8aa
	@git archive b72e8aa | tar --extract --directory build/b72e8aa
	@ln -sfn ../../.tools build/b72e8aa/.tools
	@$(MAKE) -C build/b72e8aa modules program

test-upgrade: deploy-tools build/b72e8aa/build/dist/bin/muster ## From the release and back. It builds that from git.
	@$(deploy_test) upgrade_test
