#!/bin/sh
# Usage: dist.sh VERSION
# Builds an archive for each platform, and SHA256SUMS, in dist/.
set -eu

version=${1:?usage: dist.sh VERSION}
cd "$(dirname "$0")/.."
rm -rf dist

for os in linux darwin windows; do
	for arch in amd64 arm64; do
		name=thumbnote_${version}_${os}_$arch
		echo "$name"
		mkdir -p "dist/$name"
		cp -R README.md LICENSE CHANGELOG.md docs "dist/$name/"
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
			go build -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./cmd/thumbnote
		if [ $os = windows ]; then
			(cd dist && zip -qr "$name.zip" "$name")
		else
			tar -C dist -czf "dist/$name.tar.gz" "$name"
		fi
		rm -r "dist/$name"
	done
done

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum thumbnote_* >SHA256SUMS
else
	shasum -a 256 thumbnote_* >SHA256SUMS
fi
