"""Packs with one file changed."""

import hashlib
import zipfile


def forged(pack, path, name, change, *, fit=True):
    """With `fit`, the manifest is rewritten to match."""
    with zipfile.ZipFile(pack) as original:
        files = {name: original.read(name) for name in original.namelist()}
    changed = change(files[name], files)
    assert changed != files[name]
    if fit:
        old, new = (hashlib.sha256(content).hexdigest().encode() for content in (files[name], changed))
        files["manifest.json"] = files["manifest.json"].replace(old, new)
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in (files | {name: changed}).items():
            archive.writestr(each, content)
    return str(path)
