"""The script that the runtime starts for each Python kernel: run_kernel.py FILE MAIN_SOCKET CONTROL_SOCKET."""

import os
import sys

sys.path.insert(0, os.path.dirname(__file__))  # With PYTHONSAFEPATH, Python does not look there by itself.

# The runtime's folder may be a checkout, an installation or an export, and none should gain files.
writes_bytecode, sys.dont_write_bytecode = not sys.dont_write_bytecode, True

from danbi_kernel.channel import Channel, Request  # noqa: E402


def main(file: str, main_socket: int, control_socket: int) -> None:
    channel = Channel(main_socket)
    try:
        from danbi_kernel.host import Host
    except ImportError as error:
        channel.receive()
        channel.tell(Request.FAILED, text=f"{file} needs NumPy, and {sys.executable} says: {error}")
        return
    sys.dont_write_bytecode = not writes_bytecode
    Host(file).run(channel, Channel(control_socket))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
