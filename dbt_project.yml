name: rowledger
version: 0.1.0
require-dbt-version: [">=1.11.0", "<1.13.0"]
profile: rowledger

flags:
  send_anonymous_usage_stats: false
  # Partial parsing does not notice a changed order of keys, and a delivery's reason depends on that order.
  partial_parse: false
