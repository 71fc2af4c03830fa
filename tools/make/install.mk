# make product     build all that is installed, so that sudo make install need build nothing
# make install     install it under PREFIX, which is under DESTDIR if that is given
# make uninstall   remove it again
# make deb         build a Debian package of the same, in $(BUILD)
#
# The product has the viewer, which is built as by make web, unless NO_VIEWER=1.
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

PACKAGING := tools/packaging
PRODUCT := $(BUILD)/product
VERSION := $(shell sed -n 's/.*define CAMBER_VERSION "\(.*\)"/\1/p' core/camber/base.h)
# The soname's number. Structs grow into their reserved room, so no later release should raise it.
ABI := 2

# ---- Libraries. The client's has the core in it, as its archive does (client.mk). ----

LIBRARIES := camber camber-client
description.camber := Deterministic racing simulation
description.camber-client := Client of a Camber server, with the simulation in it
libs.camber = $(SIMULATION_LIBS)
libs.camber-client = $(CLIENT_LIBS)

# The command is made of the same objects, and the second flag keeps them as fast.
$(sort $(SIMULATION_OBJECTS) $(CLIENT_OBJECTS)): private COMPILE_FLAGS += -fPIC -fno-semantic-interposition

$(BUILD)/libcamber.a $(BUILD)/libcamber.so: $(SIMULATION_OBJECTS)
$(BUILD)/libcamber-client.a $(BUILD)/libcamber-client.so: $(CLIENT_OBJECTS)

# One object whose private names are made local, so that none can clash with a game's own. The
# public ones are weak, so that a program may name both archives.
$(LIBRARIES:%=$(BUILD)/lib%.a): $(BUILD)/lib%.a: $(BUILD)/members
	$(call show,link $@)$(LD) -r $(filter %.o,$^) -o $(BUILD)/obj/$*.o
	@objcopy --localize-hidden --wildcard --weaken-symbol='camber_*' $(BUILD)/obj/$*.o
	@rm -f $@
	@$(AR) qcs $@ $(BUILD)/obj/$*.o

# It stays loaded after a dlclose, since a lookup's thread may outlive its client.
$(LIBRARIES:%=$(BUILD)/lib%.so): $(BUILD)/lib%.so: $(BUILD)/members
	$(call show,link $@)$(CC) $(LINK_FLAGS) -shared $(filter %.o,$^) -o $@ \
		-Wl,-soname,$(@F).$(ABI),-Bsymbolic-functions,--no-undefined,--as-needed,-z,nodelete $(libs.$*)

# ---- What is written from the verbs' tables and the scenes' ----

GENERATORS := $(PRODUCT)/manual $(PRODUCT)/completion

$(GENERATORS): $(PRODUCT)/%: $(BUILD)/obj/$(PACKAGING)/%.o $(filter-out %/main.o,$(CLI_OBJECTS)) \
		$(BUILD)/internal.a
	@mkdir -p $(@D)
	$(call show,link $@)$(CC) $(LINK_FLAGS) $^ $(LIBS) -o $@

$(PRODUCT)/camber.1: $(PRODUCT)/manual
	@$< $$(date -u +%F $(SOURCE_DATE_EPOCH:%=-d @%)) > $@

$(PRODUCT)/camber.bash: $(PRODUCT)/completion $(PACKAGING)/completion.sh
	@{ cat $(PACKAGING)/completion.sh && $<; } > $@

$(PRODUCT)/scene.schema.json: $(BUILD)/camber
	@mkdir -p $(@D)
	@$< check --schema > $@

-include $(GENERATORS:$(PRODUCT)/%=$(BUILD)/obj/$(PACKAGING)/%.d)

# ---- Installing ----

.PHONY: product product-files install uninstall deb

# The viewer comes first, since its files decide what the command is made of.
product:
	@$(if $(NO_VIEWER),,$(MAKE) --question $(BUILD)/web/viewer.built || $(MAKE) web)
	@$(MAKE) product-files

product-files: $(BUILD)/camber $(LIBRARIES:%=$(BUILD)/lib%.a) $(LIBRARIES:%=$(BUILD)/lib%.so) \
	$(addprefix $(PRODUCT)/,camber.1 camber.bash scene.schema.json)

check_prefix = $(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX must be an absolute path, got "$(PREFIX)"))
to_prefix = '$(DESTDIR)$(PREFIX)'
to_libdir = '$(DESTDIR)$(LIBDIR)'

# $(call fill,TEMPLATE,FILE,LIBRARY,PREFIX,LIBDIR), where the last three are for the templates that use them
fill = sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' \
	-e 's|@NAME@|$(3)|; s|@DESCRIPTION@|$(description.$(3))|; s|@LIBS@|$(libs.$(3))|' \
	-e 's|@ABI@|$(ABI)|; $(if $(4),s|@HEADERS@|$(shell realpath -ms --relative-to=$(5) $(4)/include)|)' \
	$(PACKAGING)/$(1) | install -D -m 644 /dev/stdin $(2)

# $(call install_library,LIBRARY,LIBDIR)
define install_library
install -D -m 644 $(BUILD)/lib$(1).a -t $(2)
install -m 644 $(BUILD)/lib$(1).so $(2)/lib$(1).so.$(VERSION)
ln -sf lib$(1).so.$(VERSION) $(2)/lib$(1).so.$(ABI)
ln -sf lib$(1).so.$(ABI) $(2)/lib$(1).so

endef

# $(call install_headers,PREFIX,LIBDIR), with what CMake finds them by
define install_headers
install -D -m 644 core/camber.h tools/*/camber_*.h -t $(1)/include
install -D -m 644 core/camber/*.h -t $(1)/include/camber
$(call fill,CamberConfig.cmake.in,$(2)/cmake/Camber/CamberConfig.cmake,,$(1),$(2))
$(call fill,CamberConfigVersion.cmake.in,$(2)/cmake/Camber/CamberConfigVersion.cmake)
endef

refresh_loader = [ -n '$(DESTDIR)' ] || [ "$$(id -u)" != 0 ] || PATH=$$PATH:/sbin ldconfig

install: product
	@$(check_prefix)
	@install -D $(BUILD)/camber -t $(to_prefix)/bin
	@$(foreach library,$(LIBRARIES),$(call install_library,$(library),$(to_libdir)))
	@$(foreach library,$(LIBRARIES),$(call fill,library.pc.in,$(to_libdir)/pkgconfig/$(library).pc,$(library)) &&) true
	@$(call install_headers,$(to_prefix),$(to_libdir))
	@install -D -m 644 $(PRODUCT)/camber.1 -t $(to_prefix)/share/man/man1
	@install -D -m 644 $(PRODUCT)/camber.bash $(to_prefix)/share/bash-completion/completions/camber
	@install -D -m 644 $(PRODUCT)/scene.schema.json $(PACKAGING)/nginx.conf -t $(to_prefix)/share/camber
	@install -D -m 644 $(PACKAGING)/agones/* -t $(to_prefix)/share/camber/agones
	@install -D -m 644 $(SCENE_FILES) -t $(to_prefix)/share/camber/scenes
	@install -D -m 644 docs/*.md CHANGELOG.md -t $(to_prefix)/share/doc/camber
	@install -m 644 LICENSE $(to_prefix)/share/doc/camber/copyright
	@$(call fill,camber.service.in,$(to_prefix)/lib/systemd/system/camber.service)
	@$(refresh_loader)
	$(call show,installed in $(DESTDIR)$(PREFIX))

uninstall:
	@$(check_prefix)
	@rm -rf $(addprefix $(to_prefix)/,bin/camber include/camber include/camber.h \
		include/camber_client.h include/camber_files.h include/camber_session.h \
		share/man/man1/camber.1 share/bash-completion/completions/camber \
		share/camber/agones share/doc/camber lib/systemd/system/camber.service \
		$(addprefix share/camber/,scene.schema.json nginx.conf $(SCENE_FILES:server/%=%))) \
		$(to_libdir)/cmake/Camber \
		$(foreach library,$(LIBRARIES),$(addprefix $(to_libdir)/,pkgconfig/$(library).pc \
		$(addprefix lib$(library).,a so so.$(ABI) so.$(VERSION))))
	@rmdir $(to_prefix)/share/camber/scenes $(to_prefix)/share/camber 2>/dev/null || true
	@$(refresh_loader)
	$(call show,removed from $(DESTDIR)$(PREFIX))

deb:
	@tools/setup.sh dpkg-dev
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb/debian/camber PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -q DEB_HOST_MULTIARCH)
	@$(PACKAGING)/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)
