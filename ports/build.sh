#!/bin/sh
# Usage: build.sh OUTPUT_FOLDER [COMPILER_FLAG...]
# Compiles the supervisor, the probe, and each file in extras/ as a library of its own.
set -eu
mkdir -p "$1"
output=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")"

compile() {
    ${CC:-cc} -std=gnu11 -O2 -Wall -Wextra -Wno-unused-parameter "$@"
}

compile "$@" -D_GNU_SOURCE -o "$output/supervisor" supervisor/*.c
# Bound at load, so that no forked case pays for looking symbols up.
compile "$@" -D_GNU_SOURCE -shared -fPIC -fvisibility=hidden -fno-strict-aliasing -Wl,-z,now \
    -o "$output/probe.so" probe/*.c
for source in extras/*.c; do
    compile "$@" -shared -fPIC -o "$output/$(basename "$source" .c).so" "$source"
done
