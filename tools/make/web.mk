# make web           install what is missing, and build the viewer; build/camber then has it inside
# make web-package   build just the npm package, in tools/web/dist
# make web-format    lay the JavaScript, TypeScript and CSS out as CI wants them
#
# The server takes whatever is in $(VIEWER), so a plain make needs none of the web's tools.
WEB := tools/web
WEB_BIN := $(WEB)/node_modules/.bin
VIEWER := $(BUILD)/viewer
VIEWER_LIBRARIES := three @msgpack/msgpack @fontsource/barlow @fontsource/barlow-condensed
VIEWER_FILES := $(sort $(wildcard $(VIEWER)/*))
LIBRARY_OBJECTS += $(BUILD)/obj/$(BUILD)/generated/viewer_files.o

$(BUILD)/generated/viewer_names: FORCE
	@$(call update,$(VIEWER_FILES))

$(BUILD)/generated/viewer_files.c: $(WEB)/bundle.sh $(BUILD)/generated/viewer_names $(VIEWER_FILES)
	@$< $(VIEWER_FILES) > $@

.PHONY: web web-package web-format web-programs
web:
	@$(WEB)/setup.sh
	@$(MAKE) $(BUILD)/web/viewer.built
	@$(MAKE) all

web-package:
	@$(WEB)/setup.sh
	@$(MAKE) $(WEB)/dist/index.js $(WEB)/dist/camber.wasm
	@cp LICENSE $(WEB)/dist

web-format:
	@$(WEB)/setup.sh
	$(WEB_BIN)/biome check --write

WASM_CC := clang --target=wasm32-wasi --sysroot=/usr -mbulk-memory -Os -flto -DNDEBUG
WASM_OBJECTS := $(patsubst %.c,$(BUILD)/web/obj/%.o,$(SESSION_SOURCES) $(call sources,$(WEB)/wasm))

$(BUILD)/web/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call show,compile $< to wasm)$(WASM_CC) $(LANGUAGE_FLAGS) -idirafter /usr/include $(WARNINGS) \
		$(DETERMINISM) -MMD -MP -c $< -o $@

$(WEB)/dist/camber.wasm: $(WASM_OBJECTS)
	@mkdir -p $(@D)
	$(call show,link $@)$(WASM_CC) $(DETERMINISM) -nostartfiles $^ -o $@ \
		-Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=1048576

$(BUILD)/web/catalogue_types: $(BUILD)/obj/$(WEB)/catalogue_types.o $(CORE_OBJECTS) \
		$(BUILD)/obj/proto/scene/typescript.o $(BUILD)/obj/proto/text/print.o
	@mkdir -p $(@D)
	$(call show,link $@)$(CC) $(LINK_FLAGS) $^ -lm -o $@

$(WEB)/src/catalogue.ts: $(BUILD)/web/catalogue_types
	@$< > $@

$(WEB)/dist/index.js: $(WEB)/src/catalogue.ts $(wildcard $(WEB)/src/*) $(WEB)/tsconfig.json $(WEB)/package-lock.json
	$(call show,compile $(WEB)/src)rm -f $(@D)/*.js $(@D)/*.d.ts && $(WEB_BIN)/tsc -p $(WEB)

# It is built aside and moved in whole, so that a failure leaves no half of a viewer to serve.
$(BUILD)/web/viewer.built: $(WEB)/dist/index.js $(WEB)/dist/camber.wasm $(shell find $(WEB)/viewer -type f) \
		$(if $(VIEWER_FILES),,FORCE)
	@rm -rf $(@D)/viewer
	$(call show,bundle $(WEB)/viewer)$(WEB_BIN)/esbuild $(WEB)/viewer/viewer.ts $(WEB)/viewer/viewer.css \
		--bundle --minify --format=esm --target=es2022 --loader:.woff2=file --asset-names=[name] \
		--log-level=warning --outdir=$(@D)/viewer
	@cp $(WEB)/viewer/index.html $(WEB)/viewer/icon.svg $(WEB)/dist/camber.wasm $(@D)/viewer
	@cd $(WEB)/node_modules && tail -n +1 $(VIEWER_LIBRARIES:=/LICENSE) > $(abspath $(@D))/viewer/licences.txt
	@rm -rf $(VIEWER) && mv $(@D)/viewer $(VIEWER) && touch $@

# What the tests in tools/web/test run beside build/camber.
web-programs: $(BUILD)/web/corpus $(BUILD)/web/camber-without-viewer

$(BUILD)/web/corpus: $(BUILD)/obj/tests/web/corpus.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(call show,link $@)$(CC) $(LINK_FLAGS) $^ $(LIBS) -o $@

$(BUILD)/web/camber-without-viewer: $(CLI_OBJECTS) $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(call show,link $@)$(WEB)/bundle.sh | $(CC) $(LANGUAGE_FLAGS) $(PACKAGE_CFLAGS) $(LINK_FLAGS) \
		-x c - -x none $^ $(LIBS) -o $@

-include $(WASM_OBJECTS:.o=.d) $(BUILD)/obj/tests/web/corpus.d $(BUILD)/obj/$(WEB)/catalogue_types.d
