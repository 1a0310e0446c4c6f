"""Signing in to Databricks as dbt-databricks does, so that whatever works for dbt works for an upload."""

from collections.abc import Mapping

from databricks.sdk.config import Config
from dbt.adapters.databricks.credentials import DatabricksCredentials


def sign_in(settings: Mapping[str, str]) -> Config:
    """`settings` are those of a target. The adapter demands an http_path, though an upload uses none."""
    credentials = DatabricksCredentials.from_dict({"http_path": "none", "auth_type": "oauth", **settings})
    config: Config = credentials.authenticate().config
    return config
