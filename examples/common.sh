# Shared by the examples: a scratch folder, a broker, and the comparison of results.
# Each `run` sets $here to its own folder, and then reads this file.

root=$(cd "$here/../.." && pwd)
PATH=$root/bin:${JAVA_HOME:+$JAVA_HOME/bin:}$PATH
# The launcher then leaves no process behind that is still making its class-data archive.
export TIDETABLE_JAVA_OPTS="-Xshare:auto ${TIDETABLE_JAVA_OPTS-}"
export LC_NUMERIC=C
tidetable --version >/dev/null # In a checkout, this builds it.

work=$(mktemp -d)
broker=
job=
cluster=

clean_up() {
  [ -z "$cluster" ] || flink-cluster stop
  for pid in $job $broker; do
    kill "$pid" 2>/dev/null && wait "$pid" || true
  done
  cd / && rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 1' HUP INT TERM
cd "$work"

step() {
  printf '\n== %s\n' "$1"
}

fail() {
  echo "$1" >&2
  exit 1
}

# await WHAT COMMAND...: repeats the command until it succeeds, for two minutes at most.
await() {
  what=$1
  shift
  deadline=$(($(date +%s) + 120))
  until "$@"; do
    [ "$(date +%s)" -lt "$deadline" ] || fail "Gave up waiting for $what."
    sleep 1
  done
}

# Starts Kafka on a free port, and sets $kafka to its address.
start_broker() {
  tidetable broker --port 0 2>broker.log &
  broker=$!
  await "the broker" grep -qs 'is ready' broker.log
  kafka=$(sed -n 's/.* is ready at \([^;]*\);.*/\1/p' broker.log)
}

# has_rows STREAM N
has_rows() {
  [ "$(tidetable read "$1" 2>/dev/null | wc -l)" -gt "$2" ]
}

# check EXPECTED ACTUAL: the same rows in any order, with numbers equal to nine digits.
# Only ACTUAL has a header.
check() {
  sort "$1" >expected.sorted
  sed 1d "$2" | sort | paste -d '|' expected.sorted - | awk -F '|' '
    function differ(a, b) {
      return a ~ /^-?[0-9.]+$/ && b != "" ? (a - b) ^ 2 > (1e-9 * a) ^ 2 : a != b
    }
    {
      cells = split($1, want, ",")
      wrong = cells != split($2, got, ",")
      for (i = 1; i <= cells; i++) wrong += differ(want[i], got[i])
      if (wrong) { print "expected: " $1 "\n but got: " $2; exit 1 }
    }
    END { if (wrong || NR == 0) exit 1; print "All " NR " rows agree with the calculation in awk." }
  ' || fail "$2 is wrong."
}
