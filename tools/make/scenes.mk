# The bundled scenes, compiled in. The folder is a prerequisite so that a removal is noticed.
SCENE_FILES := $(sort $(wildcard server/scenes/*.json server/scenes/*.js))
LIBRARY_OBJECTS += $(BUILD)/obj/$(BUILD)/generated/scenes_bundle.o

$(BUILD)/generated/scenes_bundle.c: tools/make/bundle_scenes.sh $(wildcard server/scenes) $(SCENE_FILES)
	@mkdir -p $(@D)
	@sh $< $(SCENE_FILES) > $@
