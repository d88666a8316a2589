#!/bin/sh
# Runs the pinned golangci-lint, building it into bin/ unless it is on PATH.
# Another version would report other findings.
set -eu

version=2.16.0

if golangci-lint version 2>/dev/null | grep -Fq "version $version "; then
	exec golangci-lint "$@"
fi

dir=$(cd "$(dirname "$0")/.." && pwd)/bin/golangci-lint-$version
if [ ! -x "$dir/golangci-lint" ]; then
	echo "Building golangci-lint $version, once."
	# It cannot check code for a newer Go than the one that built it.
	GOBIN=$dir GOTOOLCHAIN=$(go env GOVERSION | cut -d' ' -f1 | cut -d- -f1)+auto \
		go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi
exec "$dir/golangci-lint" "$@"
