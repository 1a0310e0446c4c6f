name: rowledger
version: 0.4.0
require-dbt-version: [">=1.11.0", "<3.0.0"]
profile: rowledger

flags:
  send_anonymous_usage_stats: false

# dbt reads the arguments of a generic test only if it finds the test among the macros.
macro-paths: [macros, tests/generic]
test-paths: [no_tests]

on-run-start: "{{ rowledger.begin_build() }}"
on-run-end: "{{ rowledger.end_build(results) }}"

# The examples are read here alone. Merely disabled, their property files would still claim
# any model of the same name in a project that installs this one as a package.
model-paths: ["{{ 'models' if (target or {}).get('profile_name') == 'rowledger' else 'no_models' }}"]
seed-paths: ["{{ 'seeds' if (target or {}).get('profile_name') == 'rowledger' else 'no_seeds' }}"]
snapshot-paths: ["{{ 'snapshots' if (target or {}).get('profile_name') == 'rowledger' else 'no_snapshots' }}"]
