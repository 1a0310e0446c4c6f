"""A stand-in for Databricks: Apache Spark on loopback, under the real dbt-databricks adapter."""
