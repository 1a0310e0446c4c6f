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
    library = _one_line_ending((files("plotly") / "package_data" / "plotly.min.js").read_bytes())
    style, *scripts = (
        _one_line_ending((files("rowledger.dashboard") / "templates" / name).read_bytes())
        for name in ("page.css", "charts.js", "page.js")
    )
    script = b"".join(scripts)
    policy = (
        f"default-src 'none'; script-src {_allowed(script)} {_allowed(library)}; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return {
        "policy": Markup(policy),
        "style": Markup(style.decode()),
        "script": Markup(script.decode()),
        "library": Markup(base64.b64encode(gzip.compress(library, mtime=0)).decode()),
    }


def _one_line_ending(code: bytes) -> bytes:
    """A browser hashes a script as it has parsed it, with no carriage returns."""
    return code.replace(b"\r\n", b"\n")


def _allowed(script: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script).digest()).decode()}'"
