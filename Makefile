# A front for CMake. Each target first installs what it needs: see docs/contributing.md.
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
SAMPLE = examples/levels/castle.json
# `make VIEWER=OFF` needs no graphics library.
VIEWER ?= ON
PREFIX ?= /usr/local
HAS_DISPLAY = $(DISPLAY)$(WAYLAND_DISPLAY)

.PHONY: all run test godot test-godot npm playground serve test-js install package format clean
.NOTPARALLEL:

# Tests are configured only for `make test`, so that a plain build needs none of their packages.
define build
	@cmake -S . -B build --log-level=WARNING -DKERF_TESTS=$(1) -DKERF_VIEWER=$(VIEWER) \
		$(CMAKE_FLAGS)
	@cmake --build build --parallel $(JOBS)
endef

all:
	@scripts/setup $(if $(filter ON,$(VIEWER)),viewer,build)
	$(call build,OFF)

run: all
	build/kerf record -o build/run.kerf -- build/kerf play $(SAMPLE) --screenshot build/run.png \
		--scenario collapse $(if $(HAS_DISPLAY),,--headless --frames 300)
	build/kerf report build/run.kerf -o build/run.html
	@echo; echo "The report is in build/run.html, and the last frame in build/run.png."

test:
	@scripts/setup test
	$(call build,ON)
	cd build && ctest --output-on-failure --parallel $(JOBS)

godot:
	@scripts/setup godot
	@bindings/godot/build.sh $(CMAKE_FLAGS)

test-godot: godot
	@cd tests/godot && python3 -B -m unittest -v

npm:
	@scripts/setup npm
	@bindings/js/build.sh $(CMAKE_FLAGS)

playground: npm
	@node_modules/.bin/vite build --config bindings/js/playground/vite.config.mjs
	@echo "The playground is in build/playground."

serve: playground
	@node_modules/.bin/vite preview --config bindings/js/playground/vite.config.mjs --logLevel info

test-js: playground
	@scripts/setup test-js
	@test -f build/libkerf-io.a -a -x build/kerf || $(MAKE) VIEWER=OFF
	@node --test --test-reporter=spec --test-concurrency=1 tests/js/*.test.mjs

install: all
	cmake --install build --prefix "$(PREFIX)"

package: all
	@scripts/setup package
	cd build && cpack

format:
	@scripts/setup format
	git ls-files -z '*.mjs' '*.ts' | xargs -0 node_modules/.bin/prettier --log-level warn --write
	find . \( -path './build*' -o -name node_modules \) -prune -o \( -name '*.[ch]' -o -name '*.cpp' \) \
		-exec clang-format -i {} +

clean:
	rm -rf build
