# make          build build/camber
# make run      install what is missing, build, and serve the highway with its viewer
# make test     install what is missing, build, and run the Check suites and end-to-end tests
# make format   lay the C sources out as CI wants them
#
# BUILD=DIR keeps a build with other flags apart: make BUILD=build/asan CFLAGS=-fsanitize=address
# V=1 shows each command in full.

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:

# These goals start make again, or change the files that it finds as it starts. Beside another goal
# two makes would write the same files, so then each goal has a make of its own, in turn.
LONE_GOALS := clean run test web web-package product install deb wheel windows sdk bench bench-growth
ifneq ($(and $(word 2,$(MAKECMDGOALS)),$(filter $(LONE_GOALS),$(MAKECMDGOALS))),)
.PHONY: in-turn $(MAKECMDGOALS)
$(sort $(MAKECMDGOALS)): in-turn
	@:
in-turn:
	@set -e; for goal in $(MAKECMDGOALS); do $(MAKE) $$goal; done
else # to the end of this file

LANGUAGE_FLAGS := -std=c11 -D_XOPEN_SOURCE=700 -I.
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# These follow CFLAGS, so that no choice of CFLAGS can change what a step computes.
DETERMINISM := -ffp-contract=off -fno-tree-vectorize -fno-tree-slp-vectorize -fno-math-errno

MSGPACK := $(shell pkg-config --exists msgpack-c 2>/dev/null && echo msgpack-c || echo msgpack)
PACKAGES := libuv $(MSGPACK) sqlite3 jansson expat libxxhash libzstd libssl libcrypto
PACKAGE_CFLAGS := $(shell pkg-config --cflags $(PACKAGES) 2>/dev/null)
LIBS := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lwslay -lm -pthread
TEST_LIBS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=_mark_point \
	$(shell pkg-config --libs check)

COMPILE_FLAGS = $(LANGUAGE_FLAGS) -I$(BUILD)/generated $(PACKAGE_CFLAGS) $(WARNINGS) \
	-fvisibility=hidden -ffunction-sections -pthread $(CPPFLAGS) $(CFLAGS) $(DETERMINISM)
LINK_FLAGS = $(CFLAGS) $(DETERMINISM) -Wl,--gc-sections $(LDFLAGS)

# A short line in place of a long command, unless V=1, and nothing under make -s.
show = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '$(1)'; ))

sources = $(sort $(shell find $(1) -name '*.c' ! -name 'windows*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

CORE_OBJECTS := $(call objects,core)
LIBRARY_OBJECTS := $(CORE_OBJECTS) $(call objects,proto replays server tools/client tools/library)
CLI_OBJECTS := $(call objects,tools/cli)
TEST_OBJECTS := $(call objects,tests/support \
	tests/core tests/proto tests/replays tests/server tests/client)

.PHONY: all programs run test check check-suites check-e2e format reference clean FORCE
all: $(BUILD)/camber
programs: $(BUILD)/camber $(BUILD)/camber-tests

include $(sort $(wildcard tools/make/*.mk))

# These two start make again, because pkg-config was asked before the packages were there.
run:
	@tools/setup.sh
	@$(MAKE) all
	@if $(MAKE) web; then echo "Drive at http://$${CAMBER_LISTEN:-127.0.0.1:7400}/"; \
		else echo "The viewer could not be built, for the reason above. Serving all the same." >&2; fi
	exec $(BUILD)/camber serve highway --seats 8 --bots 4

test:
	@tools/setup.sh
	@$(MAKE) check

# The tests, with no set-up.
check: programs
	@$(MAKE) --output-sync check-suites
	@$(MAKE) check-e2e

SUITE_PARTS := 1 2 3 4 5 6
check-suites: $(SUITE_PARTS:%=check-suites-%)
check-suites-%: $(BUILD)/camber-tests
	$< $* $(words $(SUITE_PARTS))

# Most of these wait on a server's clock, so more of them run at once than there are cores.
check-e2e: $(BUILD)/camber
	CAMBER=$(abspath $(BUILD)/camber) $(PYTHON) -m pytest -q -n 4 tests/e2e

format:
	git ls-files -co --exclude-standard '*.[ch]' | xargs clang-format -i

reference: $(BUILD)/camber
	$< check --reference > docs/reference.md

clean:
	rm -rf $(BUILD)

# Shows a variable to scripts: make -s print-COMPILE_FLAGS
print-%:
	@echo '$($*)'

# $(call update,TEXT) writes the target only if that changes it, so what needs it is left alone.
update = mkdir -p $(@D) && text='$(subst ','\'',$(1))' && \
	{ [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" > $@; }

$(BUILD)/flags: FORCE
	@pkg-config --exists $(PACKAGES) || { echo "Libraries are missing: run tools/setup.sh" >&2; false; }
	@$(call update,$(CC) $(COMPILE_FLAGS) $(LINK_FLAGS))

# With this, removing a source file links again too.
$(BUILD)/members: FORCE
	@$(call update,$(LIBRARY_OBJECTS) $(CLI_OBJECTS) $(TEST_OBJECTS))

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call show,compile $<)$(CC) $(COMPILE_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/internal.a: $(LIBRARY_OBJECTS) $(BUILD)/members
	@rm -f $@
	@$(AR) qcs $@ $(LIBRARY_OBJECTS)

$(BUILD)/camber: $(CLI_OBJECTS) $(BUILD)/internal.a
	$(call show,link $@)$(CC) $(LINK_FLAGS) $^ $(LIBS) -o $@

$(BUILD)/camber-tests: $(TEST_OBJECTS) $(BUILD)/internal.a
	$(call show,link $@)$(CC) $(LINK_FLAGS) $(TEST_LDFLAGS) $^ $(TEST_LIBS) $(LIBS) -o $@

-include $(patsubst %.o,%.d,$(LIBRARY_OBJECTS) $(CLI_OBJECTS) $(TEST_OBJECTS))
endif
