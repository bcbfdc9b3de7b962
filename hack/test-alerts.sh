#!/usr/bin/env bash
# Runs promtool's checks and the tests in test/alerts on the groups of the PrometheusRule.

source "$(dirname "$0")/lib.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sed '1,/^spec:/d' "$REPO/config/monitoring/alerts.yaml" >"$work/rules.yaml"
cp "$REPO/test/alerts/alerts_test.yaml" "$work/"
cd "$work" || exit

promtool check rules rules.yaml
promtool test rules alerts_test.yaml
untested=$(comm -23 <(sed -n 's/.*- alert: //p' rules.yaml | sort -u) <(sed -n 's/.* alertname: //p' alerts_test.yaml | sort -u))
[[ -z $untested ]] || die "these alerts have no test: $untested"
