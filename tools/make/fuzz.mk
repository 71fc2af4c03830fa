# make fuzz                                every target, for FUZZ_SECONDS each
# make fuzz FUZZ='scene state'             just those
# make fuzz FUZZ=scene FUZZ_INPUT=FILE     one input again
#
# build/fuzz/TARGET/ gets the target's log, its corpus, which later runs build on, and what failed.
FUZZ ?= circuit client datagram game http messages recording scene script state token
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_CFLAGS ?= -O1 -g
FUZZ_SANITIZERS := -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all
FUZZ_OBJECTS := $(call objects,tests/fuzz) $(BUILD)/obj/tests/support/staged.o

.PHONY: fuzz
fuzz:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC="$(FUZZ_CC)" CFLAGS='$(FUZZ_CFLAGS) $(FUZZ_SANITIZERS)' $(FUZZ:%=fuzz-%)

$(BUILD)/camber-fuzz: $(FUZZ_OBJECTS) $(BUILD)/internal.a
	$(call show,link $@)$(CC) $(LINK_FLAGS) -fsanitize=fuzzer -Wl,--wrap=camber_world_hash $^ \
		$(LIBS) -o $@

# Every name that the product's sources quote.
$(BUILD)/words.dict: $(call sources,core proto server tools/client)
	@mkdir -p $(@D)
	@grep -ohE '"[A-Za-z/][-A-Za-z0-9_./]*"' $^ | grep -v '\.h"' | sort -u > $@

fuzz-%: $(BUILD)/camber-fuzz $(BUILD)/words.dict
	@tests/fuzz/run.sh $(BUILD) $* $(FUZZ_SECONDS) $(FUZZ_INPUT)

-include $(FUZZ_OBJECTS:.o=.d)
