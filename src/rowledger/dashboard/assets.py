"""The page's style and scripts, and the policy that lets it run those and nothing else."""

import base64
import gzip
import hashlib
from functools import cache
from importlib.resources import files

from markupsafe import Markup


@cache
def assets() -> dict[str, Markup]:
    """plotly.js is 5 MB as it comes, so the page carries it gzipped and unpacks it."""
    # Reading as text drops carriage returns, as a browser does before it hashes a script.
    library = (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")
    templates = files("rowledger.dashboard") / "templates"
    script = "".join((templates / name).read_text("utf-8") for name in ("charts.js", "reports.js", "page.js"))
    policy = (
        f"default-src 'none'; script-src {_allowed(script)} {_allowed(library)}; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return {
        "policy": Markup(policy),
        "style": Markup((templates / "page.css").read_text("utf-8")),
        "script": Markup(script),
        "library": Markup(base64.b64encode(gzip.compress(library.encode(), mtime=0)).decode()),
    }


def _allowed(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
