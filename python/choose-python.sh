#!/bin/sh
# usage: choose-python COMMAND PYTHON-ARGUMENTS...
#
# Only a wheel installs this. A command's package may have come from pip or from the system, so
# it runs on the first interpreter that has it, beginning with that of the environment.

case $1 in
prove) package=z3 ;;
report) package=matplotlib ;;
*) package=sys ;;
esac
shift

probe='import sys; sys.path[:] = filter(None, sys.path); import importlib.util
sys.exit(sys.version_info < (3, 10) or not importlib.util.find_spec(sys.argv[1]))'

# If none has the package, the command itself says what is missing, or does without.
for wanted in "$package" sys; do
    for python in "${0%/libexec/*}/bin/python3" /usr/bin/python3 python3; do
        if "$python" -B -c "$probe" "$wanted" </dev/null >/dev/null 2>&1; then
            exec "$python" "$@"
        fi
    done
done
echo 'flipdrop: found no Python 3.10 or later; name one in FLIPDROP_PYTHON' >&2
exit 2
