#!/bin/sh
# Usage: need.sh [redis] [mysql] [chromium] [gcc] [python3] [flake8] [mypy] [wrk] [zip]
# Installs those that are missing on Debian or Ubuntu, and names them elsewhere.
set -eu

die() {
	echo "$*" >&2
	exit 1
}

# have_server VARIABLE PROGRAM... looks where test/stack will.
have_server() {
	variable=$1
	shift
	dir=$(printenv "$variable" || true)
	case $dir in
	'' | /*) ;;
	*) die "$variable must be an absolute path: each package's tests run in its own folder." ;;
	esac
	for program; do
		if (PATH=${dir:-$PATH:/usr/sbin} && command -v "$program" >/dev/null); then return; fi
	done
	[ -z "$dir" ] || die "$variable=$dir holds none of: $*"
	return 1
}

# Ubuntu's chromium-browser may be a stub that asks for the snap, so run it.
have_browser() {
	for program in chromium chromium-browser google-chrome google-chrome-stable \
		'/Applications/Chromium.app/Contents/MacOS/Chromium' \
		'/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'; do
		if "$program" --version >/dev/null 2>&1; then return; fi
	done
	return 1
}

os_is() { grep -Eqs "^ID(_LIKE)?=.*$1" /etc/os-release; }

missing_packages() {
	for tool; do
		case $tool in
		redis) have_server THUMBNOTE_TEST_REDIS_BIN redis-server valkey-server || printf ' redis-server' ;;
		mysql) have_server THUMBNOTE_TEST_MYSQL_BIN mariadbd mysqld || printf ' mariadb-server' ;;
		chromium) have_browser || if os_is ubuntu; then printf ' chromium-browser'; else printf ' chromium'; fi ;;
		# The race detector links C, so a compiler without headers will not do.
		gcc) echo '#include <stdlib.h>' | ${CC:-gcc} -E - >/dev/null 2>&1 || printf ' gcc libc6-dev' ;;
		# A minimal Python has no sqlite3, and a version manager's stub may have nothing behind it.
		python3) python3 -c 'import sqlite3' 2>/dev/null || printf ' python3' ;;
		flake8 | mypy) "$tool" --version >/dev/null 2>&1 || printf ' %s' "$tool" ;;
		*) command -v "$tool" >/dev/null || printf ' %s' "$tool" ;;
		esac
	done
}

missing=$(missing_packages "$@")
[ -n "$missing" ] || exit 0
os_is '(debian|ubuntu)' || die "Install these (Debian's names for them), then try again:$missing"

sudo=
if [ "$(id -u)" -ne 0 ]; then
	sudo=$(command -v sudo) || die "Install these as root, then try again:$missing"
fi
echo "Installing:$missing"
# shellcheck disable=SC2086 # one argument for each package
$sudo "$(dirname "$0")/apt-install.sh" $missing

missing=$(missing_packages "$@")
case $missing in
'') ;;
*chromium-browser*) die "Ubuntu's Chromium is a snap, which does not run here. Install Google Chrome, or try: snap install chromium" ;;
*) die "Installed, but still not usable:$missing" ;;
esac
