# shellcheck shell=bash
# The guest's kernel, built from Debian's source and cached beside the roots.
# Debian's own build of User Mode Linux has no NAT for nftables.

# Sets KERNEL. Its name changes with its options, so a new one is built beside the old.
prepare_kernel() {
  KERNEL=$ROOTS/linux-$(cat "$HERE"/kernel.{sh,options} | sha256sum | cut -c-8)
  [[ -x $KERNEL ]] || (build_kernel)
}

build_kernel() {
  local root=$ROOTS/28 work=$KERNEL.partial log=$KERNEL.log program options option
  for program in gcc make flex bison bc xz; do
    command -v "$program" >/dev/null || die "the guest's kernel cannot be built without $program: run dev/setup guest"
  done
  prepare_root 28
  exec 9>"$ROOTS/linux.lock"
  flock --wait 1800 9 || die "another build of the guest's kernel has not finished in 30 minutes"
  [[ ! -x $KERNEL ]] || return 0

  echo "lab: building the guest's kernel (once, a few minutes)" >&2
  rm -rf --one-file-system "$work"
  mkdir -p "$work/source"
  root_apt update
  download packages linux-source
  dpkg-deb --fsys-tarfile "$work"/packages/linux-source-*.deb | tar --extract --to-stdout --wildcards '*/linux-source-*.tar.xz' |
    tar --extract --xz --directory "$work/source" --strip-components 1 --exclude 'drivers/gpu/drm/*/include' --exclude 'boot/dts'

  cd "$work/source" || exit
  read -r -d '' -a options < <(grep -v '^#' "$HERE/kernel.options") || true
  kernel_make allnoconfig
  for option in "${options[@]}"; do
    if [[ $option == -* ]]; then echo "CONFIG_${option#-}=n"; else echo "CONFIG_$option=y"; fi
  done >>.config
  kernel_make olddefconfig
  for option in "${options[@]}"; do
    [[ $option == -* ]] || grep -q "^CONFIG_$option=y" .config || die "this kernel does not take the option $option"
  done
  kernel_make --jobs "$(nproc)" linux
  mv linux "$KERNEL"
  rm -r "$work"
}

kernel_make() { timeout 1800 make ARCH=um "$@" >>"$log" 2>&1 || die "the kernel's build failed: see $log"; }
