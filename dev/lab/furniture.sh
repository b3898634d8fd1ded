# shellcheck shell=bash
# What `furnish` needs from Debian, cached beside each root: packages to install, and the files of three images.

# prepare_furniture ROOT: sets FURNITURE. Its name changes with this file, so a new package list is built beside the old.
prepare_furniture() {
  FURNITURE=$1.furniture-$(sha256sum <"$HERE/furniture.sh" | cut -c-8)
  [[ -d $FURNITURE ]] || (build_furniture "$1")
}

build_furniture() {
  local root=$1 work=$FURNITURE.partial log=$1.furniture.log package
  exec 9>"$root.furniture.lock"
  flock --wait 1800 9 || die "another build of $FURNITURE has not finished in 30 minutes"
  [[ ! -d $FURNITURE ]] || return 0

  echo "lab: fetching ufw, firewalld, Compose, PostgreSQL and socat for Docker ${root##*/} (once)" >&2
  umask 022
  rm -rf --one-file-system "$work"
  mkdir -p "$work/unpacked"
  root_apt update
  download ufw ufw
  download firewalld firewalld dbus
  download nftables nftables
  download compose docker-compose
  download apt/programs postgresql socat
  for package in "$work"/apt/programs/*.deb; do
    [[ ${package##*/} =~ ^(libllvm|libz3|libperl|perl|locales) ]] || dpkg-deb --extract "$package" "$work/unpacked"
  done
  assemble_postgres "$work/postgres"
  assemble_socat "$work/socat"
  assemble_python "$work/python"
  rm -r "${work:?}"/{apt,unpacked}
  mv "$work" "$FURNITURE"
}

assemble_postgres() {
  local server=("$work"/unpacked/usr/lib/postgresql/*)
  assemble "$1" "${server[0]}"/bin/{postgres,initdb,psql}
  mkdir -p "$1"/usr/{lib/postgresql,share} "$1"/var/{run/postgresql,lib/postgresql/data}
  cp -a "${server[0]}" "$1/usr/lib/postgresql/"
  rm -rf "$1"/usr/lib/postgresql/*/lib/bitcode
  cp -a "$work/unpacked/usr/share/postgresql" "$1/usr/share/"
  cp -a "$root/usr/share/zoneinfo" "$1/usr/share/"
  ln -s "/usr/lib/postgresql/${server[0]##*/}"/bin/{postgres,initdb,psql} "$1/bin/"
  echo 'postgres:x:999:999::/var/lib/postgresql:/bin/sh' >"$1/etc/passwd"
  chown 999:999 "$1"/var/{run/postgresql,lib/postgresql/data}
}

assemble_socat() {
  assemble "$1" "$work/unpacked/usr/bin/socat"
  cp --dereference "$work/unpacked/usr/bin/socat" "$1/bin/"
}

assemble_python() {
  local python
  python=$(readlink "$root/usr/bin/python3")
  assemble "$1" "$root/usr/bin/$python"
  mkdir "$1/usr/bin"
  cp "$root/usr/bin/$python" "$1/usr/bin/python3"
  cp -a "$root/usr/lib/$python" "$1/usr/lib/"
}

# assemble FOLDER PROGRAM...: busybox, and the libraries that the programs load.
assemble() {
  local folder folders=() loader program
  for folder in {"$work/unpacked","$root"}{/usr,}/lib/*-linux-gnu*; do [[ ! -d $folder ]] || folders+=("$folder"); done
  loader=$(find "${folders[@]}" -maxdepth 1 -name 'ld-linux*.so.*' -print -quit)
  mkdir -p "$1"/{bin,etc,usr/lib}
  mkdir -m 1777 "$1/tmp"
  ln -s usr/lib "$1/lib"
  ln -s usr/lib "$1/lib64"
  cp "$root/bin/busybox" "$1/bin/"
  chroot "$1" /bin/busybox --install -s /bin
  cp --dereference "$loader" "$1/usr/lib/"
  for program in "${@:2}"; do
    "$loader" --inhibit-cache --library-path "$(IFS=: && echo "${folders[*]}")" --list "$program"
  done | awk '$2 == "=>" { print $3 }' | sort -u | xargs cp --dereference --target-directory "$1/usr/lib"
}
