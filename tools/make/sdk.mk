# make sdk   install what is missing, and pack the headers, libraries and licences for Linux and for
#            Windows, in $(BUILD)/sdk
SDK := $(BUILD)/sdk
SDK_LINUX := $(SDK)/camber-sdk-$(VERSION)-linux-$(shell uname -m)
SDK_WINDOWS := $(SDK)/camber-sdk-$(VERSION)-windows-x86_64

# $(call sdk_start,FOLDER). The packer of msgpack-c is compiled into the client.
define sdk_start
rm -rf $(1) $(1).*
$(call install_headers,$(1),$(1)/lib)
install -D -m 644 LICENSE $(1)/licences/camber.txt
install -m 644 /usr/share/doc/$$(dpkg-query -S /usr/include/msgpack.h | cut -d : -f 1)/copyright \
	$(1)/licences/msgpack-c.txt
endef

.PHONY: sdk sdk-linux sdk-windows
sdk:
	@tools/setup.sh
	@tools/setup.sh zip
	@$(MAKE) windows
	@$(MAKE) sdk-linux sdk-windows

sdk-linux: $(LIBRARIES:%=$(BUILD)/lib%.a) $(LIBRARIES:%=$(BUILD)/lib%.so)
	@$(call sdk_start,$(SDK_LINUX))
	@$(foreach library,$(LIBRARIES),$(call install_library,$(library),$(SDK_LINUX)/lib))
	$(call show,pack $(SDK_LINUX).tar.gz)tar -czf $(SDK_LINUX).tar.gz --owner=0 --group=0 \
		-C $(SDK) $(notdir $(SDK_LINUX))

sdk-windows: windows-files
	@$(call sdk_start,$(SDK_WINDOWS))
	@rm $(SDK_WINDOWS)/include/camber_files.h
	@install -D $(LIBRARIES:%=$(WINDOWS)/%.dll) $(WINDOWS)/openssl/bin/lib*-3-x64.dll -t $(SDK_WINDOWS)/bin
	@install -m 644 $(LIBRARIES:%=$(WINDOWS)/%.lib) -t $(SDK_WINDOWS)/lib
	@install -m 644 $(WINDOWS)/openssl/LICENSE.txt $(SDK_WINDOWS)/licences/openssl.txt
	@install -m 644 /usr/share/doc/mingw-w64-common/copyright $(SDK_WINDOWS)/licences/mingw-w64.txt
	$(call show,pack $(SDK_WINDOWS).zip)cd $(SDK) && zip -qrX $(notdir $(SDK_WINDOWS).zip $(SDK_WINDOWS))
