# `make install`, `make uninstall` and `make dist`.

PREFIX ?= /usr/local

# The prefix may hold spaces or quotes, so only the shell ever sees it, as one word.
shell_word = '$(subst ','\'',$1)'
# Some shells leave the ~ of PREFIX=~/x as it is.
FULL_PREFIX = $(subst <start>,,$(subst <start>~/,$(HOME)/,<start>$(PREFIX)))
DESTINATION = $(call shell_word,$(DESTDIR)$(FULL_PREFIX))

PKG_CONFIG_FILE := lib/pkgconfig/flipdrop.pc
MAN_PAGE := share/man/man1/flipdrop.1
COMPLETION := share/bash-completion/completions/flipdrop

# All that is installed, under $(BUILD) and under the prefix alike. The folders are wholly ours.
INSTALLED := bin/flipdrop libexec/flipdrop share/flipdrop include/flipdrop.h include/flipdrop \
             lib/libflipdrop.a lib/libflipdrop.so lib/$(SONAME) lib/libflipdrop.so.$(VERSION) \
             $(PKG_CONFIG_FILE) $(MAN_PAGE) $(COMPLETION) $(MODULE_FOLDER)/flipdrop

all: $(addprefix $(BUILD)/,$(PKG_CONFIG_FILE) $(MAN_PAGE) $(COMPLETION))

FILL_IN = $(call say,GEN)sed 's/@VERSION@/$(VERSION)/' $< >$@

$(BUILD)/$(PKG_CONFIG_FILE): scripts/install/flipdrop.pc engine/include/flipdrop/engine.h
	$(FILL_IN)

$(BUILD)/$(MAN_PAGE): docs/flipdrop.1 engine/include/flipdrop/engine.h
	$(FILL_IN)

$(BUILD)/$(COMPLETION): scripts/install/completion.awk docs/flipdrop.1 scripts/install/completion.bash
	$(call say,GEN)awk -f $^ >$@

.PHONY: install uninstall dist

# Each old copy goes first: a running program cannot be written over, and no file of
# an earlier release may stay among the sources that run-time builds compile.
install: all
	@set -e; umask 022; prefix=$(DESTINATION); \
	for part in $(INSTALLED); do \
	    mkdir -p -- "$$prefix/$${part%/*}"; \
	    rm -rf -- "$$prefix/$$part"; \
	    cp -RP -- "$(BUILD)/$$part" "$$prefix/$$part"; \
	    [ -L "$$prefix/$$part" ] || chmod -R u+w,a+rX -- "$$prefix/$$part"; \
	done; \
	printf 'Installed flipdrop %s in %s\n' $(VERSION) "$$prefix"
	@if $(PYTHON) -c '' 2>/dev/null; then umask 022; $(PYTHON) -B python/link_module.py \
	    $(call shell_word,$(DESTDIR)) $(call shell_word,$(FULL_PREFIX)) $(MODULE_FOLDER); fi

uninstall:
	@set -e; prefix=$(DESTINATION); for part in $(INSTALLED); do rm -rf -- "$$prefix/$$part"; done; \
	rm -f -- "$$prefix"/lib/python3*/*-packages/flipdrop.pth

DISTRIBUTED := $(wildcard Makefile README.md LICENSE engine bench fuzz corpus scripts tests docs \
                          .ci .clang-* .clusterfuzzlite .flake8 .gitattributes .github .gitignore \
                          action.yml pyproject.toml python tools CHANGELOG.md)

# Packed from a copy, in which the commit is noted for benchmark results to quote.
dist: STAGE := $(BUILD)/flipdrop-$(VERSION)
dist:
	@rm -rf $(STAGE) && mkdir -p $(STAGE) && cp -RPp $(DISTRIBUTED) $(STAGE)
	@$(if $(COMMIT),echo $(COMMIT) >$(STAGE)/bench/commit.txt)
	@tar -czf $(STAGE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX \
	    --exclude=__pycache__ -C $(BUILD) $(notdir $(STAGE))
	@rm -rf $(STAGE)
	@echo "Wrote $(STAGE).tar.gz"
