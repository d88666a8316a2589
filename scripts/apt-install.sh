#!/bin/sh
# Usage, as root: apt-install.sh PACKAGE...
# Installs packages without leaving their services running or enabled: tests
# start their own servers.
set -eu

# Packages ask this file before they start a service. One that exists is the
# administrator's, and stays.
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
	trap 'rm -f $policy' EXIT
	trap 'exit 1' HUP INT TERM
	# shellcheck disable=SC2016 # expanded when the policy runs
	printf '%s\n' '#!/bin/sh' 'case "$*" in *redis* | *mariadb* | *mysql*) exit 101 ;; esac' >$policy
	chmod 755 $policy
fi

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -qq --no-install-recommends --no-remove "$@"

for package; do
	case $package in
	redis-server) service=redis-server ;;
	mariadb-server) service=mariadb ;;
	*) continue ;;
	esac
	if [ -d /run/systemd/system ]; then
		systemctl disable --now "$service"
	else
		update-rc.d "$service" disable
	fi
done
