"""Makes a segsim editor of a command-line tool that does one edit and exits. Needs only Python 3.9.

    segsim run suite.yaml --editor 'exec:python3 -m segsim_one_shot --accepts click ./grow {mask} {output} {x} {y} {z}'

In the tool's arguments, these are filled in for each edit:

    {image} {mask}    NRRD files to read
    {image-NAME}      the channel of that name
    {output}          the NRRD file to write
    {interaction}     a JSON file with the whole interaction
    {points}          a text file with a line "x y z" for each voxel of the strokes
    {x} {y} {z}       the first of those voxels, which is all of a click
    {kind} {intent} {view} {axis} {slice} {step} {case} {seed}, with --labels {label}, and each option by its name
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Message = dict[str, Any]


def edit(command: list[str], case: Message, request: Message) -> Message:
    interaction = request["interaction"]
    voxels = [voxel for stroke in interaction["strokes"] for voxel in stroke["voxels"]]
    files = {name: Path(request["output"]).with_name(name) for name in ("interaction", "points")}
    files["interaction"].write_text(json.dumps(interaction))
    files["points"].write_text("".join(f"{x} {y} {z}\n" for x, y, z in voxels))
    values = {**case.get("options", {}), **case, **request, **interaction, **files, **dict(zip("xyz", voxels[0]))}
    values.update({f"image-{each['name']}": each["path"] for each in case.get("images", [])})
    words = [re.sub(r"\{([\w-]+)\}", lambda found: str(values.get(found[1], found[0])), word) for word in command]
    try:
        code = subprocess.run(words, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode
    except OSError as error:
        return {"type": "error", "message": str(error)}
    return {"type": "done"} if code == 0 else {"type": "error", "message": f"{words[0]} exited with code {code}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--accepts", default="sketch", help="the gestures that the tool takes, with commas between")
    parser.add_argument("--name", help="by default the tool's file name")
    parser.add_argument("--labels", action="store_true", help="the tool reads and writes label maps")
    parser.add_argument("tool")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    command = [given.tool, *given.arguments]
    hello = {
        "type": "hello",
        "name": given.name or Path(given.tool).stem,
        "accepts": given.accepts.split(","),
        "needs_image": any(re.search(r"\{image(-[\w-]+)?\}", word) for word in command),
        "labels": given.labels,
        "sessions": True,
    }
    cases: dict[int | None, Message] = {}
    # JSON is UTF-8, whatever the locale says.
    for request in map(json.loads, sys.stdin.buffer):
        if request["type"] == "open":
            cases[request.get("session")], answer = request, {"type": "ready"}
        elif request["type"] == "edit":
            answer = edit(command, cases[request.get("session")], request)
        else:
            answer = hello if request["type"] == "hello" else {"type": "closed"}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
