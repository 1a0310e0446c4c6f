rowledger:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: warehouse.duckdb
      threads: 1
      config_options:
        autoinstall_known_extensions: false
      settings:
        TimeZone: UTC
      # Optional: a plain message, not a traceback, when another program has the warehouse open.
      module_paths: [src]
      plugins: [{module: rowledger.lock_message}]
    databricks:
      type: databricks
      host: "{{ env_var('DATABRICKS_HOST', '') }}"
      http_path: "{{ env_var('DATABRICKS_HTTP_PATH', '') }}"
      token: "{{ env_var('DATABRICKS_TOKEN', '') }}"
      catalog: "{{ env_var('DATABRICKS_CATALOG', 'main') }}"
      schema: "{{ env_var('DATABRICKS_SCHEMA', 'rowledger') }}"
      threads: 4
      connection_parameters:
        enable_telemetry: false
