"""Lets pip install a checkout or a git URL, by running `npm run wheel` for it (PEP 517)."""

from __future__ import annotations

import json
import shutil
import subprocess
from pathlib import Path


class UnsupportedOperation(Exception):
    """Tells a build tool to make the wheel straight from the checkout."""


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit(
            "Building segsim needs Node.js 20 or later, with npm. "
            "Get it from https://nodejs.org, or with `conda install -c conda-forge nodejs`."
        )
    if not Path("node_modules").exists():
        subprocess.run([npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], check=True)
    subprocess.run([npm, "run", "wheel", "--", str(Path(wheel_directory).resolve())], check=True)
    version = json.loads(Path("package.json").read_text(encoding="utf-8"))["version"]
    return f"segsim-{version}-py3-none-any.whl"


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("segsim has no source distribution; the git repository serves as one.")
