"""Run the early dbt 2 that dbt-core 1.12 installs as its parser, on Linux and with no network.

python scripts/dbt_2.py build
"""

import os
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("dbt-core-experimental-parser")


def command() -> list[str]:
    """It loads DuckDB as libduckdb.so, or else downloads it. The Python package's library will do, beside Python's."""
    duckdb = find_spec("_duckdb")
    python = Path(sysconfig.get_config_var("LIBDIR"), sysconfig.get_config_var("INSTSONAME"))
    if not (duckdb and duckdb.origin and ".so" in python.name and python.exists()):
        raise SystemExit(f"This needs the package duckdb, and Python as a shared library, which {python} is not.")
    link = Path(sys.prefix, "lib", "dbt-2", "libduckdb.so")
    if not link.exists():
        link.parent.mkdir(exist_ok=True)
        link.with_suffix(f".{os.getpid()}").symlink_to(duckdb.origin)
        link.with_suffix(f".{os.getpid()}").replace(link)
    settings = [f"LD_LIBRARY_PATH={link.parent}", f"LD_PRELOAD={python}", "RUST_BACKTRACE=0"]
    settings += ["DO_NOT_TRACK=1", "DBT_SEND_ANONYMOUS_USAGE_STATS=false", "DBT_DISABLE_VERSION_CHECK=1"]
    return ["unshare", "--map-root-user", "--net", "env", *settings, str(PROGRAM)]


if __name__ == "__main__":
    os.execvp("unshare", [*command(), *sys.argv[1:]])
