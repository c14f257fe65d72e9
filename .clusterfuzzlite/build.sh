#!/bin/sh
exec "$SRC/flipdrop/fuzz/build.sh"
