# A front for CMake. Each target first installs what it needs: see docs/contributing.md.
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
SAMPLE = examples/levels/castle

.PHONY: all run test format clean
.NOTPARALLEL:

# Tests are configured only for `make test`, so that a plain build needs none of their packages.
define build
	@cmake -S . -B build --log-level=WARNING -DKERF_TESTS=$(1) $(CMAKE_FLAGS)
	@cmake --build build --parallel $(JOBS)
endef

all:
	@scripts/setup build
	$(call build,OFF)

run: all
	build/kerf build $(SAMPLE).json --edits $(SAMPLE)_siege.jsonl -o build/castle.glb

test:
	@scripts/setup test
	$(call build,ON)
	cd build && ctest --output-on-failure --parallel $(JOBS)

format:
	@scripts/setup format
	find . \( -path './build*' -o -name node_modules \) -prune -o -name '*.[ch]' \
		-exec clang-format -i {} +

clean:
	rm -rf build
