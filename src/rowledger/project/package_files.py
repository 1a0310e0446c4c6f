"""Where the files of the dbt package are."""

from pathlib import Path


def package_folder() -> Path:
    """The dbt package in the wheel or, in an editable install, the checkout itself."""
    here = Path(__file__).resolve().parents[1]
    return here / "dbt_package" if (here / "dbt_package").is_dir() else here.parents[1]
