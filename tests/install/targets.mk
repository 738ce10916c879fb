.PHONY: test-clone
test-clone: all ## Sets up, builds and installs a clone of the last commit, as a user who is not root.
	@tests/install/clone.sh
