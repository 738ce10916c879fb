#!/usr/bin/env bash
# Writes muster-VERSION-image.tar beside the tarball $1, in the format of `docker save`. The image
# has two layers: Debian 12's libraries as they are today, and the tarball under /usr/local.
# It needs neither root nor a container engine.
set -euo pipefail
tarball=$(realpath "$1")
version=$(basename "$tarball" | cut -d- -f2)
archive=$(dirname "$tarball")/muster-$version-image.tar
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
umask 022

# The packages are only unpacked, so there is no shell and no package manager. That is done afresh,
# because the folder of mmdebstrap also has files of this host, such as its resolv.conf.
# shellcheck disable=SC2016 # The hook gets the folder as its $1.
mmdebstrap --quiet --mode=chrootless --variant=extract \
  --include=base-files,ca-certificates,libcurl4,libstdc++6 \
  --extract-hook='mkdir packages && mv "$1"/var/cache/apt/archives/*.deb packages' bookworm apt
mkdir -p debian/var/lib/dpkg/status.d
for package in packages/*.deb; do
  dpkg-deb --extract "$package" debian
  # Where scanners look for the packages of an image that has no dpkg.
  dpkg-deb --field "$package" >"debian/var/lib/dpkg/status.d/$(dpkg-deb --field "$package" Package)"
done
rm -rf debian/usr/share/{man,info,locale}
# What the packages' own scripts would have written.
awk 1 debian/usr/share/ca-certificates/mozilla/*.crt >debian/etc/ssl/certs/ca-certificates.crt
echo 'muster:x:65532:65532::/nonexistent:/sbin/nologin' >debian/etc/passwd
echo 'muster:x:65532:' >debian/etc/group
echo 'hosts: files dns' >debian/etc/nsswitch.conf

mkdir -p muster/usr/local
tar --extract --file "$tarball" --strip-components=1 --directory muster/usr/local

umoci init --layout oci
umoci new --image oci:muster
# Not `umoci insert`, which in Debian 12 cuts off the end of its layer.
for layer in debian muster; do
  tar --create --sort=name --numeric-owner --owner=0 --group=0 --file "$layer.tar" -C "$layer" .
  umoci raw add-layer --image oci:muster "$layer.tar"
done
umoci config --image oci:muster --config.user 65532:65532 --config.env PATH=/usr/local/bin \
  --config.entrypoint /usr/local/bin/muster --config.label org.opencontainers.image.title=Muster \
  --config.label "org.opencontainers.image.version=$version"
rm -f "$(dirname "$tarball")"/muster-*-image.tar
skopeo copy --quiet oci:oci:muster "docker-archive:$archive:muster:$version"
echo "Wrote $archive"
