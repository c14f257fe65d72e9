# Each folder's build.mk holds its own rules. $(BUILD) is laid out like an
# installed tree, so programs find their helpers the same way in both.
BUILD ?= build
CFLAGS ?= -O2 -g

# Debian's own interpreter comes first, since only it sees Debian's packages.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

.PHONY: all clean
all:

include engine/build.mk
# Run-time builds work on a copy that holds only the C folders.
include $(wildcard bench/build.mk fuzz/build.mk scripts/*.mk tests/build.mk)

clean:
	rm -rf $(BUILD)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
