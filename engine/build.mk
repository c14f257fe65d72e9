# The library, the operations over it, and the flipdrop command.

VERSION := $(shell sed -n 's/.*FLIPDROP_VERSION "\(.*\)"/\1/p' engine/include/flipdrop/engine.h)
SONAME := libflipdrop.so.$(firstword $(subst ., ,$(VERSION)))

OBJ := $(BUILD)/obj
HELPERS := $(BUILD)/libexec/flipdrop
SHARE := $(BUILD)/share/flipdrop

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# Functions are aligned because moving one by a few bytes can pass for a regression.
BASE_CFLAGS := -std=c11 -D_GNU_SOURCE -pthread -fPIC -fvisibility=hidden -falign-functions=64
INCLUDES := -Iengine/include -Iengine -I.

# Kernels are compiled once for each backend, and only they get its flags.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
BACKENDS_x86_64 := avx2 avx512
BACKENDS_aarch64 := neon
BACKENDS := portable $(BACKENDS_$(MACHINE))
# `make BACKENDS='portable avx2'` leaves the others out. Every build needs portable.
BASE_CFLAGS += $(addprefix -DWITHOUT_,$(filter-out $(BACKENDS),$(BACKENDS_$(MACHINE))))
ISA_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
ISA_avx512 := $(ISA_avx2) -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl
ifdef LOWER_AVX512
# Runs the 512-bit width on AVX2 hardware.
ISA_avx512 := $(ISA_avx2) -Wno-psabi
BASE_CFLAGS += -DLOWER_AVX512
endif

# gcc would reorder the long chains of logic in the circuits, and then run out of registers.
KEEP_ORDER := -fno-tree-reassoc -fno-tree-ter -fno-predictive-commoning
CIRCUITS := $(addprefix $(OBJ)/engine/othello/kernels/,sliced_lines sliced_sweeps sliced_play choose rows row_choose)
$(CIRCUITS:=.%.o) $(OBJ)/engine/othello/kernels/last_plies.%.o: LATE_CFLAGS := \
    $(shell $(CC) -Werror $(KEEP_ORDER) -E -x c /dev/null >/dev/null 2>&1 && echo $(KEEP_ORDER))

# Added last for the kernels alone, as sanitized builds need.
KERNEL_CFLAGS ?=

# Shows a short line for each step; `make V=1` shows the commands, and `make -s` nothing.
say = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@echo "  $1 $@";) mkdir -p $(@D);
COMPILE = $(call say,CC)$(CC) $(BASE_CFLAGS) $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINKER ?= $(CC) $(CFLAGS)
LINK = $(call say,LD)$(LINKER) -pthread $(LDFLAGS) -o $@ $(filter %.o %.a,$^) -ldl $(LDLIBS)
COPY = $(call say,CP)cp $< $@
objects = $(patsubst %.c,$(OBJ)/%.o,$(sort $(wildcard $(addsuffix /*.c,$1))))

# Holds the compiler and flags, so that a change in them rebuilds everything.
FLAGS_FILE := $(OBJ)/flags
FLAGS := $(strip $(CC) $(BASE_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(KERNEL_CFLAGS) $(LDFLAGS))
ifneq ($(FLAGS),$(file <$(FLAGS_FILE)))
.PHONY: $(FLAGS_FILE)
endif
$(FLAGS_FILE):
	@mkdir -p $(@D); printf '%s\n' '$(subst ','\'',$(FLAGS))' >$@

$(OBJ)/%.o: %.c $(FLAGS_FILE)
	$(COMPILE) $(LATE_CFLAGS) -c $< -o $@

ALL_BACKENDS := portable $(BACKENDS_x86_64) $(BACKENDS_aarch64)
$(OBJ)/engine/ops/implementation.o tidy/engine/ops/implementation.c: \
    INCLUDES += '-DALL_BACKENDS=$(foreach name,$(ALL_BACKENDS),"$(name)",)'

# The reference cannot include anything of the engine's.
$(OBJ)/engine/reference/%.o: INCLUDES :=

# $(call kernels,SOURCES,VARIANT,BACKEND,FLAGS)
define kernels
KERNEL_OBJECTS += $(patsubst %.c,$(OBJ)/%.$2.o,$(sort $1))
$(OBJ)/%.$2.o: %.c $(FLAGS_FILE)
	$$(COMPILE) $(ISA_$3) $$(LATE_CFLAGS) -DBACKEND=$3 $4 $$(KERNEL_CFLAGS) -c $$< -o $$@
endef
OTHELLO_KERNELS := $(wildcard engine/othello/kernels/*.c)
OTHER_KERNELS := $(filter-out $(OTHELLO_KERNELS),$(wildcard engine/*/kernels/*.c))
$(foreach backend,$(BACKENDS), \
  $(eval $(call kernels,$(OTHER_KERNELS),$(backend),$(backend))) \
  $(foreach size,6 8, \
    $(eval $(call kernels,$(OTHELLO_KERNELS),$(backend)-$(size),$(backend),-DSIZE=$(size)))))

LIBRARY_OBJECTS := $(call objects,$(addprefix engine/,core othello blocks formats formats/*)) $(KERNEL_OBJECTS)
# All that a program of the harness links.
OPS_OBJECTS := $(call objects,engine/ops engine/ops/* engine/ops/*/derived engine/program \
                              engine/reference) $(LIBRARY_OBJECTS)
PUBLIC_HEADERS := $(wildcard engine/include/*.h engine/include/flipdrop/*.h)

all: $(BUILD)/flipdrop $(BUILD)/lib/libflipdrop.a $(BUILD)/lib/libflipdrop.so \
     $(PUBLIC_HEADERS:engine/%=$(BUILD)/%)

$(BUILD)/bin/flipdrop: $(call objects,engine/cli) $(OPS_OBJECTS)
	$(LINK)

$(BUILD)/flipdrop: $(BUILD)/bin/flipdrop
	$(call say,LN)ln -sf bin/flipdrop $@

# One object with its hidden symbols made local, so none can clash with a user's.
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
$(OBJ)/libflipdrop.o: $(LIBRARY_OBJECTS)
	$(call say,LD)$(CC) -r -nostdlib -o $@ $^ && $(OBJCOPY) --localize-hidden $@

$(BUILD)/lib/libflipdrop.a: $(OBJ)/libflipdrop.o
	$(call say,AR)rm -f $@ && $(AR) rcs $@ $<

$(BUILD)/lib/libflipdrop.so.$(VERSION): $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME)

$(BUILD)/lib/libflipdrop.so: $(BUILD)/lib/libflipdrop.so.$(VERSION)
	$(call say,LN)ln -sf $(<F) $(@D)/$(SONAME) && ln -sf $(SONAME) $@

$(BUILD)/include/%.h: engine/include/%.h
	$(COPY)
