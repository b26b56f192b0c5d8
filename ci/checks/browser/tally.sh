# Makes projects of the engine in tally.py. Source it after ci/common.sh.
# shellcheck shell=bash disable=SC2154

export PYTHONPATH=$root/harness/adapters/python
# The runs made here fail on purpose, and must not annotate the job that checks them.
unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY
markup='</title><script>ran=1</script><img src=beacon.png onerror=ran=1>'

# exits CODE ARGUMENT...: runs quiver, and shows what it printed only if its exit code is another.
exits() {
  local wanted=$1 code=0
  shift
  "$QUIVER" "$@" >"$scratch/output" 2>&1 || code=$?
  [[ $code == "$wanted" ]] || fail "quiver $* exited with $code: $(tail -n 20 "$scratch/output")"
}

# use_tally FAULT...
use_tally() {
  printf '[engines.tally]\ncommand = ["python3", "%s"%s]\n' "$root/ci/checks/browser/tally.py" \
    "$(printf ', "%s"' "$@")" >quiver.toml
}

# tally_play KIND NAME: a play of six decisions, which the fault KIND strikes at the third.
tally_play() {
  {
    echo "{\"quiver\":1,\"setup\":{\"kind\":\"$1\"}}"
    printf '{"decision":{"add":%s}}\n' 1 2 3 4 5 18446744073709551617
  } >"$2.jsonl"
}

# Enters a new project in which one case passes, one is a known failure, two diverge and one crashes.
enter_failing_tally() {
  mkdir "$scratch/tally"
  cd "$scratch/tally" || exit
  use_tally sound
  tally_play none sound
  tally_play crash crash
  tally_play slip slip
  exits 0 add sound.jsonl crash.jsonl slip.jsonl
  local slip=saved-games/tally/count/even/slip ending
  for ending in jsonl expected.zst; do
    cp "$slip.$ending" "$slip <img src=beacon.png onerror=ran=1>,%0A.$ending"
  done
  use_tally slip crash violation
  tally_play violation violation
  exits 0 repro violation.jsonl --title "$markup"
}
