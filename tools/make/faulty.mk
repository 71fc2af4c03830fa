# camber-faulty is camber with faults planted around its step, for the tests of verify, diff, hunt
# and shrink. The linker plants them, so the product has no hook for it.
$(BUILD)/camber-faulty: $(BUILD)/obj/tests/faulty/step.o $(CLI_OBJECTS) $(BUILD)/internal.a
	$(call show,link $@)$(CC) $(LINK_FLAGS) -Wl,--wrap=camber_world_step,--wrap=impulse_apply,--wrap=sweep_hulls \
		$^ $(LIBS) -o $@

check-e2e: $(BUILD)/camber-faulty

-include $(BUILD)/obj/tests/faulty/step.d
