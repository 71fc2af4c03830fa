# make windows   install what is missing, and build the core and the client as DLLs for 64-bit
#                Windows, in $(BUILD)/windows
#
# camber.dll is the core alone, since camber_files.h needs jansson, expat and POSIX.
WINDOWS := $(BUILD)/windows
WINDOWS_CC := x86_64-w64-mingw32-gcc
WINDOWS_CFLAGS ?= -O2
# Of msgpack-c it needs only headers, which suit any system. MinGW's own isnan warns of a float.
WINDOWS_FLAGS = $(LANGUAGE_FLAGS) -DCAMBER_BUILDING_DLL -isystem $(WINDOWS)/openssl/include \
	-idirafter /usr/include $(WARNINGS) -Wno-float-conversion $(WINDOWS_CFLAGS) $(DETERMINISM)
WINDOWS_OPENSSL_DLLS := $(patsubst %,$(WINDOWS)/openssl/bin/lib%-3-x64.dll,ssl crypto)

for_windows = $(patsubst $(BUILD)/obj/%,$(WINDOWS)/obj/%,$(1))
WINDOWS_CLIENT_OBJECTS := $(call for_windows,$(filter-out %/linux.o,$(CLIENT_OBJECTS))) \
	$(patsubst %.c,$(WINDOWS)/obj/%.o,$(wildcard tools/client/system/windows*.c))

.PHONY: windows windows-files
windows:
	@tools/setup.sh gcc-mingw-w64-x86-64-win32 lld 'libmsgpack-c-dev|libmsgpack-dev'
	@mkdir -p $(WINDOWS)
	@openssl=$$(tools/packaging/windows_openssl.sh) && ln -sfn "$$(realpath "$$openssl")" $(WINDOWS)/openssl
	@$(MAKE) windows-files

windows-files: $(foreach library,$(LIBRARIES),$(WINDOWS)/$(library).dll $(WINDOWS)/$(library).lib)

$(WINDOWS)/flags: FORCE
	@$(call update,$(WINDOWS_FLAGS) $(WINDOWS_CLIENT_OBJECTS))

$(WINDOWS)/obj/%.o: %.c $(WINDOWS)/flags
	@mkdir -p $(@D)
	$(call show,compile $< for Windows)$(WINDOWS_CC) $(WINDOWS_FLAGS) -MMD -MP -c $< -o $@

$(WINDOWS)/camber.dll: $(call for_windows,$(CORE_OBJECTS))
$(WINDOWS)/camber-client.dll: $(WINDOWS_CLIENT_OBJECTS) $(WINDOWS_OPENSSL_DLLS)

$(LIBRARIES:%=$(WINDOWS)/%.dll):
	$(call show,link $@)$(WINDOWS_CC) -shared -static-libgcc $^ -lws2_32 -lcrypt32 -o $@ \
		-Wl,--output-def,$(@:.dll=.def),--no-insert-timestamp

# An import library in Microsoft's own format, which MinGW reads too. The linker's list has
# OpenSSL's names as well.
$(WINDOWS)/%.lib: $(WINDOWS)/%.dll
	@{ echo 'LIBRARY $(<F) EXPORTS' && grep -ow 'camber_[a-z0-9_]*' $(<:.dll=.def); } > $@.def
	@lld-link /machine:x64 /def:$@.def /out:$@

-include $(WINDOWS_CLIENT_OBJECTS:.o=.d)
