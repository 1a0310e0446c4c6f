rowledger:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: warehouse.duckdb
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        # A new file then opens in DuckDB 1.4 too, which many BI tools have.
        storage_compatibility_version: v1.4.0
      settings:
        # Again for dbt 2, which passes over config_options.
        autoinstall_known_extensions: false
        TimeZone: UTC
      # Optional: a plain message, not a traceback, when another program has the warehouse open.
      module_paths: [src]
      plugins: [{module: rowledger.lock_message}]
    databricks:
      type: databricks
      host: "{{ env_var('DATABRICKS_HOST', '') }}"
      http_path: "{{ env_var('DATABRICKS_HTTP_PATH', '') }}"
      token: "{{ env_var('DATABRICKS_TOKEN', '') }}"
      catalog: "{{ env_var('DATABRICKS_CATALOG', '') or 'main' }}"
      schema: "{{ env_var('DATABRICKS_SCHEMA', '') or 'rowledger' }}"
      threads: 4
      connection_parameters:
        enable_telemetry: false
