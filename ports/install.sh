#!/bin/sh
# Usage: install.sh PACKAGE...
# Installs Debian's packages in an image, from $MIRROR alone if that is set.
set -eu

fetch() {
    apt-get update -o Acquire::Languages=none -o APT::Update::Error-Mode=any &&
        apt-get install -y --no-install-recommends --allow-downgrades "$@"
}

if [ -n "${MIRROR:-}" ]; then
    case "$MIRROR" in
    https:*) [ -e /etc/ssl/certs/ca-certificates.crt ] || fetch ca-certificates ;;
    esac
    suite=$(. /etc/os-release && echo "$VERSION_CODENAME")
    rm -f /etc/apt/sources.list.d/*
    # An archived release's dates are not renewed.
    echo "deb [check-valid-until=no] $MIRROR $suite main" >/etc/apt/sources.list
    # The base may have a security update that the mirror lacks, and libc6-dev must match libc6.
    printf 'Package: *\nPin: release n=%s\nPin-Priority: 1001\n' "$suite" >/etc/apt/preferences
fi
fetch "$@"
apt-get clean
rm -rf /var/lib/apt/lists/*
