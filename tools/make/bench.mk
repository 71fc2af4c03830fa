# make bench          Camber beside SUMO, Colyseus and a bare socket, against its targets
# make bench-growth   how each cost grows with its job; draws docs/lateness.svg again
# make bench-results  leaderboards and the feed, with a million laps stored
# make bench-wire     packets and bytes with their headers, on each path
#
# Only these install the peers. Each takes minutes, and wants the machine to itself.
BENCH_PYTHON = CAMBER=$(abspath $(BUILD)/camber) PYTHONPATH=tools/python \
	PYTHON=$$(tools/python_env.sh)/python /usr/bin/python3

.PHONY: bench bench-growth bench-results bench-wire
bench:
	@tools/setup.sh
	@tools/setup.sh sumo sumo-tools iproute2
	@$(MAKE) all release-1 $(BUILD)/echo
	@$(BENCH_PYTHON) tools/bench/targets.py $(BUILD)/echo "$$(tools/bench/colyseus/setup.sh)" \
		$(BUILD)/release-1/build/camber

bench-growth:
	@tools/setup.sh
	@$(MAKE) all
	@$(BENCH_PYTHON) tools/bench/growth.py docs/lateness.svg

bench-results: all
	@CAMBER=$(abspath $(BUILD)/camber) PYTHONPATH=tests/e2e /usr/bin/python3 tools/bench/results.py

bench-wire: all
	@tools/setup.sh iproute2 python3-websockets
	@CAMBER=$(abspath $(BUILD)/camber) PYTHONPATH=tests/e2e unshare --map-root-user --net \
		sh -c 'ip link set lo up && exec /usr/bin/python3 tools/bench/wire_bytes.py'

$(BUILD)/echo: $(BUILD)/obj/tools/bench/echo.o
	$(call show,link $@)$(CC) $(LINK_FLAGS) $^ -o $@
