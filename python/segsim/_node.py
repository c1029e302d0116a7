"""Finds Node.js and the engine."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from ._errors import EngineError

OLDEST_NODE = 20

_HERE = Path(__file__).absolute().parent
PACKAGE = _HERE / "engine" if (_HERE / "engine").is_dir() else _HERE.parents[1]
"""segsim's npm package: the one in the wheel, or else the checkout."""


@cache
def _version_of(node: str) -> int:
    try:
        printed = subprocess.run([node, "--version"], capture_output=True, stdin=subprocess.DEVNULL).stdout
    except OSError:
        return 0
    found = re.match(rb"v(\d+)", printed)
    return int(found[1]) if found else 0


def _node() -> str:
    named = os.environ.get("SEGSIM_NODE")
    # A notebook may run in a conda environment that was never activated, so look beside Python too.
    places = [None, os.path.dirname(sys.executable)]
    found = [node for place in places if (node := shutil.which(named or "node", path=place))]
    for node in found:
        if _version_of(node) >= OLDEST_NODE:
            return os.path.abspath(node)
    if found:
        state = f"{found[0]} is version {_version_of(found[0]) or 'unknown'}"
    else:
        state = f"SEGSIM_NODE names {named}, which is no program" if named else "there is no `node` on the PATH"
    raise EngineError(
        f"segsim needs Node.js {OLDEST_NODE} or later, and {state}. Get it from https://nodejs.org, or with "
        "`conda install -c conda-forge nodejs`. SEGSIM_NODE can name one that is not on the PATH."
    )


def command_for(script: str) -> list[str]:
    """The command that runs one of the engine's scripts."""
    return [_node(), str(PACKAGE / script)]
