# What the command needs at run time: the Python package, the seed corpus, and the
# sources from which fuzzers and candidates are built.

files_under = $(shell find $(wildcard $1) /dev/null -type f ! -name '*.pyc')
SHARED_PYTHON := $(call files_under,scripts/harness)
SHARED_SOURCES := Makefile $(call files_under,engine bench fuzz)
SHARED_CORPUS := $(call files_under,corpus)
SHARED_FILES := $(SHARED_PYTHON) $(SHARED_SOURCES) $(SHARED_CORPUS)

# The command writes no caches, and would otherwise compile its modules at every start. Hashes,
# unlike times, survive an installation. Without these files it is only slower.
BYTE_COMPILE = $(PYTHON) -m compileall -qq --invalidation-mode checked-hash -d harness

all: $(OBJ)/shared $(HELPERS)/flipdrop-keeper

$(HELPERS)/flipdrop-keeper: $(call objects,engine/keeper)
	$(LINK)

# The folders are prerequisites too, so that a deleted file leaves the copy.
$(OBJ)/shared: $(SHARED_FILES) $(sort $(dir $(filter-out Makefile,$(SHARED_FILES))))
	$(call say,CP)rm -rf $(SHARE) && mkdir -p $(SHARE)/python $(SHARE)/src $(SHARE)/corpus
	@tar -cf - -C scripts --exclude __pycache__ harness | tar -xf - -C $(SHARE)/python
	@$(if $(shell command -v $(PYTHON)),$(BYTE_COMPILE) $(SHARE)/python/harness || true)
	@cp -R Makefile $(wildcard engine bench fuzz) $(SHARE)/src
	@$(if $(SHARED_CORPUS),cp -R corpus $(SHARE))
	@touch $@
