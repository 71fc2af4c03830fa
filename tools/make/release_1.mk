# make release-1: builds release 1 from git, as build/release-1/build/camber, for the tests that
# compare with it. It is the same program whatever BUILD and the flags are here, so it is built once.
RELEASE_1_COMMIT := 5061e3b4e0a9acb22c7ffd9dc5dc887fc9372d56
RELEASE_1 := build/release-1

.PHONY: release-1
release-1: $(RELEASE_1)/build/camber

$(RELEASE_1)/build/camber:
	@git cat-file -e $(RELEASE_1_COMMIT)^{commit} 2>/dev/null || { \
		echo "Release 1 is built from commit $(RELEASE_1_COMMIT), which is not here." >&2; \
		echo "Use a git clone with its history; in a shallow one, run git fetch --unshallow." >&2; \
		false; }
	@rm -rf $(RELEASE_1) && mkdir -p $(RELEASE_1)
	@git archive -o $(RELEASE_1)/source.tar $(RELEASE_1_COMMIT)
	@tar -xf $(RELEASE_1)/source.tar -C $(RELEASE_1) && rm $(RELEASE_1)/source.tar
	$(call show,build $@)$(MAKE) -s -C $(RELEASE_1) all BUILD=build CC=cc CFLAGS=-O2 CPPFLAGS= LDFLAGS= \
		BUILD_ID=$$(printf %.12s $(RELEASE_1_COMMIT))
