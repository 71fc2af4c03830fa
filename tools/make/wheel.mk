# make wheel   build the Python wheel, in $(BUILD), with the server and its viewer inside
#
# tools/python/backend/ packs it, and asks for the program below. So does pip.
.PHONY: wheel
wheel:
	@tools/setup.sh --build
	@$(if $(NO_VIEWER),,$(MAKE) web)
	@BUILD=$(BUILD) $(PYTHON) -B tools/python/backend/camber_wheel.py $(BUILD)

# The command once more, looking for its libraries beside it. Unlike a runpath, an rpath holds for
# what those libraries need too.
$(BUILD)/wheel/camber: $(CLI_OBJECTS) $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(call show,link $@)$(CC) $(LINK_FLAGS) $^ $(LIBS) -s -o $@ \
		-Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib'
