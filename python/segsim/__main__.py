"""The `segsim` command, which is the engine's own."""

import os
import signal
import subprocess
import sys

from ._errors import EngineError
from ._node import command_for


def main() -> None:
    try:
        command = [*command_for("dist/src/cli/main.js"), *sys.argv[1:]]
    except EngineError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl-C reaches both, and the engine answers it.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.run(command).returncode)


if __name__ == "__main__":
    main()
