"""Under `segsim replay --debug`, `breakpoint()` comes here in any program whose stdin and stdout carry the protocol."""

import pdb
import sys

# segsim passes its own stdin on as this file descriptor.
_keyboard = open(3, closefd=False)


def set_trace() -> None:
    pdb.Pdb(stdin=_keyboard, stdout=sys.stderr).set_trace(sys._getframe(1))
