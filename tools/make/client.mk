# make client   build the C client library, with the core in it: build/libcamber-client.a
#
# camber_client.h names camber.h as a program would once both are installed.
LANGUAGE_FLAGS += -Icore

# What libcamber is made of: the core, and what camber_files.h needs.
SIMULATION_OBJECTS := $(call objects,core proto/circuit tools/library) $(patsubst %,$(BUILD)/obj/%.o, \
	proto/scene/scene_read $(addprefix proto/text/,csv decimal encoding json_read json_write) \
	server/load/file server/load/scenes $(BUILD)/generated/scenes_bundle)
SIMULATION_LIBS = $(shell pkg-config --libs jansson expat) -lm

# The client with no socket and no clock, which web.mk builds too. Of msgpack-c it needs only the
# packer, which is all in the headers.
SESSION_SOURCES := $(call sources,core tools/client/session) \
	$(patsubst %,proto/%.c,$(addprefix pack/,pack_scan pack_write) \
	$(addprefix stream/,bits button_latch compact decoder event_names snapshot_tables snapshot_layout \
	snapshot_vars ledger ledger_read ledger_row ledger_vars_read)) proto/snapshot/event_log.c
SESSION_OBJECTS := $(SESSION_SOURCES:%.c=$(BUILD)/obj/%.o)

CLIENT_OBJECTS := $(sort $(SESSION_OBJECTS) $(call objects,tools/client proto/datagram))
CLIENT_LIBS = $(shell pkg-config --libs libssl libcrypto) -lm -pthread

.PHONY: client
client: $(BUILD)/libcamber-client.a
