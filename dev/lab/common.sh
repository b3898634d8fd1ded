# shellcheck shell=bash
# Failing, waiting and running things side by side.

POLL_SECONDS=0.1

die() {
  echo "lab: $*" >&2
  exit 1
}

# await SECONDS WHAT COMMAND...
await() {
  local deadline=$((SECONDS + $1))
  until "${@:3}"; do
    ((SECONDS < deadline)) || die "gave up after $1 s waiting for $2"
    sleep "$POLL_SECONDS"
  done
}

# each FIRST LAST COMMAND...: runs COMMAND with each number at the same time, and fails if any fails.
each() {
  local i pid pids=() status=0
  for ((i = $1; i <= $2; i++)); do
    "${@:3}" "$i" &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid" || status=1; done
  return $status
}
