# shellcheck shell=bash disable=SC2154
# Downloading packages of a root's Debian release. The caller sets root, work and log.

# The machine's apt, which knows the way to the mirror, with the root's sources, keys and installed packages.
root_apt() {
  mkdir -p "$work/apt/lists/partial"
  timeout 900 apt-get --yes --no-install-recommends -o APT::Default-Release= -o APT::Sandbox::User=root \
    -o APT::Update::Error-Mode=any -o Dir::Cache="$work/apt" -o Dir::State="$work/apt" -o Dir::State::lists="$work/apt/lists" \
    -o Dir::State::status="$root/var/lib/dpkg/status" -o Dir::Etc::sourcelist="$root/etc/apt/sources.list" \
    -o Dir::Etc::sourceparts=/dev/null -o Dir::Etc::preferences=/dev/null -o Dir::Etc::preferencesparts=/dev/null \
    -o Dir::Etc::trustedparts="$root/etc/apt/trusted.gpg.d" "$@" >>"$log" 2>&1 ||
    die "apt-get failed: see $log"
}

# download FOLDER PACKAGE...: with whatever they need that the root lacks.
download() {
  mkdir -p "$work/$1/partial"
  root_apt install --download-only -o Dir::Cache::archives="$work/$1" "${@:2}"
}
