"""Keeping Arrow from importing pandas, which loading never uses and which doubles a small load's time."""

import sys
from importlib.abc import MetaPathFinder

import pyarrow as pa


class _NoPandas(MetaPathFinder):
    def find_spec(self, fullname: str, path: object, target: object = None) -> None:
        if fullname == "pandas":
            raise ModuleNotFoundError(fullname)


def spare_pandas_import() -> None:
    """Arrow looks for pandas when it first meets a Python list, and again only if it is asked for a data frame."""
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(finder)
