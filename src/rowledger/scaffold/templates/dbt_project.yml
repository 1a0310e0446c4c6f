name: PROJECT_NAME
version: 1.0.0
profile: PROJECT_NAME

flags:
  send_anonymous_usage_stats: false
