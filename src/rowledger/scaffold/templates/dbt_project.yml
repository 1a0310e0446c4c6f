name: PROJECT_NAME
version: 1.0.0
profile: PROJECT_NAME

flags:
  send_anonymous_usage_stats: false
  # Shows the macros a contract's text before Jinja has run over it, so that they can refuse what Jinja would drop.
  state_modified_compare_more_unrendered_values: true
