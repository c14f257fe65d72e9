# The numpy module. It reaches C through ctypes, so building it needs no Python.

MODULE_FOLDER := lib/python3/dist-packages
MODULE := $(BUILD)/$(MODULE_FOLDER)/flipdrop
MODULE_SOURCES := $(wildcard python/flipdrop/*.py) python/flipdrop/py.typed

all: $(MODULE)/libglue.so $(MODULE_SOURCES:python/flipdrop/%=$(MODULE)/%)

# It has its own copy of the library, and binds to that even if the process has loaded another.
$(MODULE)/libglue.so: $(call objects,python/glue) $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-Bsymbolic

$(MODULE)/%: python/flipdrop/%
	$(COPY)
