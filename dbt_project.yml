name: rowledger
version: 0.1.0
require-dbt-version: [">=1.11.0", "<1.13.0"]
profile: rowledger

flags:
  send_anonymous_usage_stats: false
  # Shows the macros a contract's text before Jinja has run over it, so that they can refuse what Jinja would drop.
  state_modified_compare_more_unrendered_values: true

on-run-start: "{{ rowledger.begin_build() }}"
on-run-end: "{{ rowledger.end_build(results) }}"

# The examples are built here, and stay out of a project that installs this one as a package.
models:
  +enabled: "{{ target.profile_name == 'rowledger' }}"
seeds:
  +enabled: "{{ target.profile_name == 'rowledger' }}"
snapshots:
  +enabled: "{{ target.profile_name == 'rowledger' }}"
data_tests:
  +enabled: "{{ target.profile_name == 'rowledger' }}"
exposures:
  +enabled: "{{ target.profile_name == 'rowledger' }}"
