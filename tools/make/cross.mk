# make check-cross: a native program records a session of each bundled scene, and the core alone,
# built for each platform, must replay them all to the same hashes. .ci/checks/11-cross has the
# packages that this needs.
CROSS := $(BUILD)/cross
PLATFORMS := gcc-O0 gcc-O3 clang-O0 clang-O3 aarch64 wasm32

build.gcc-O0 := gcc -O0
build.gcc-O3 := gcc -O3 -march=native
build.clang-O0 := clang -O0
build.clang-O3 := clang -O3 -march=native
build.aarch64 := aarch64-linux-gnu-gcc -O3 -static
build.wasm32 := clang -O2 --target=wasm32-wasi --sysroot=/usr -mbulk-memory \
	-Wl,-z,stack-size=1048576
start.aarch64 := qemu-aarch64
start.wasm32 := node --no-warnings --experimental-wasi-unstable-preview1 tests/cross/wasi.mjs

.PHONY: check-cross
check-cross: $(PLATFORMS:%=$(CROSS)/%.hashes)
	@echo "$$(wc -l < $(CROSS)/expected) hashes agree on $(PLATFORMS)"

$(CROSS)/record: $(BUILD)/obj/tests/cross/record.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(call show,link $@)$(CC) $(LINK_FLAGS) $^ $(LIBS) -o $@

# One run writes both.
$(CROSS)/expected: $(CROSS)/record
	$< $(CROSS)/sessions > $@

.PRECIOUS: $(CROSS)/replay-%
$(CROSS)/replay-%: tests/cross/replay.c $(call sources,core) $(shell find core tests/cross -name '*.h')
	@mkdir -p $(@D)
	$(call show,build $@)$(build.$*) $(LANGUAGE_FLAGS) $(DETERMINISM) $(filter %.c,$^) -lm -o $@

$(CROSS)/%.hashes: $(CROSS)/replay-% $(CROSS)/expected
	$(start.$*) $< < $(CROSS)/sessions > $@
	@diff $(CROSS)/expected $@ | head -n 20 | (! grep .) || { echo "$* differs" >&2; false; }

-include $(BUILD)/obj/tests/cross/record.d
