# shellcheck shell=bash
# Node roots: one cached Debian release for each Docker version, never written to by a lab.

ROOTS=${SWARMWRIGHT_CACHE:-/var/cache/swarmwright}/roots

debian_mirror() {
  local mirror
  # shellcheck disable=SC2016 # apt expands these
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' 2>/dev/null |
    grep -m1 '^http') || true
  echo "${LAB_MIRROR:-${mirror:-http://deb.debian.org/debian}}"
}

# An older machine knows the keys of bookworm only, and bookworm knows those of its successors.
debian_keyring() {
  local keyrings=/usr/share/keyrings
  [[ -e $keyrings/debian-archive-keyring.gpg ]] || die "install the package debian-archive-keyring"
  if [[ $1 != bookworm ]] && ! compgen -G "$keyrings/debian-archive-trixie-*" >/dev/null; then
    "$SELF" prepare 20.10 >&2 || exit
    keyrings=$ROOTS/20.10$keyrings
  fi
  echo "$keyrings/debian-archive-keyring.gpg"
}

prepare_root() (
  local root=$ROOTS/$1 suite keyring
  local packages=docker.io,iptables,iproute2,python3,openssh-server,sudo,busybox-static
  case $1 in
    20.10) suite=bookworm ;;
    26) suite=trixie packages+=,docker-cli ;;
    28) suite=forky packages+=,docker-cli ;;
    *) die "the Docker version must be 20.10, 26 or 28, not '$1'" ;;
  esac
  [[ ! -d $root ]] || return 0
  command -v debootstrap >/dev/null || die "install the package debootstrap"
  mkdir -p "$ROOTS"
  exec 9>"$root.lock"
  flock --wait 1800 9 || die "another build of $root has not finished in 30 minutes"
  [[ ! -d $root ]] || return 0

  keyring=$(debian_keyring "$suite")
  echo "lab: building a Debian $suite root for Docker $1 (once, about a minute)" >&2
  rm -rf --one-file-system "$root.partial"
  # In its own mount namespace, so that an interrupted build leaves no mount behind.
  # Every release uses the script of sid, and an older debootstrap does not know newer names.
  timeout 1500 unshare --mount debootstrap --variant=minbase --include="$packages" --keyring="$keyring" \
    "$suite" "$root.partial" "$(debian_mirror)" sid >"$root.log" 2>&1 ||
    die "debootstrap failed: see $root.log"
  rm -f "$root.partial"/var/cache/apt/archives/*.deb
  mv "$root.partial" "$root"
)
