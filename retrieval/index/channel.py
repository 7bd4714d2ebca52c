"""Private connections between the processes of one data folder. No read or write waits for long."""

import json
import os
import secrets
import socket
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, answer_challenge, deliver_challenge
from pathlib import Path

from store.blobs import disk_reported

BROKEN = (OSError, EOFError, AuthenticationError)
STALLED_SECONDS = 5
# Neither kind of address is a file, which a cleaner of the temporary folder could remove.
HAS_ABSTRACT_SOCKETS = sys.platform == "linux"


class Listener:
    """Its address and key go in a file that only this user can read. Each guest gets a thread."""

    def __init__(self, address_file: Path, serve: Callable[[Connection], None]) -> None:
        self._key, self._serve = secrets.token_hex(32), serve
        name = f"\0exhibit-{secrets.token_hex(16)}"
        with disk_reported():
            self._socket = (
                socket.create_server(name, family=socket.AF_UNIX)
                if HAS_ABSTRACT_SOCKETS
                else socket.create_server(("127.0.0.1", 0))
            )
            address = name if HAS_ABSTRACT_SOCKETS else self._socket.getsockname()[1]
            with open(address_file, "w", opener=lambda at, how: os.open(at, how, 0o600)) as file:
                json.dump([address, self._key], file)
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # which wakes the thread that accepts
        self._socket.close()

    def _accept(self) -> None:
        while self._socket.fileno() >= 0:
            with suppress(OSError):
                guest = self._socket.accept()[0]
                threading.Thread(target=self._admit, args=[guest], daemon=True).start()

    def _admit(self, guest: socket.socket) -> None:
        with suppress(*BROKEN), Connection(_limited(guest).detach()) as connection:
            deliver_challenge(connection, self._key.encode())
            answer_challenge(connection, self._key.encode())
            self._serve(connection)


def connect(address_file: Path) -> Connection:
    """Raises one of `BROKEN`. Each side proves that it has the key before anything is unpickled."""
    try:
        address, key = json.loads(address_file.read_bytes())
    except ValueError as error:
        raise EOFError("The address is still being written.") from error
    is_port = isinstance(address, int)
    with _limited(socket.socket(socket.AF_INET if is_port else socket.AF_UNIX)) as opening:
        opening.connect(("127.0.0.1", address) if is_port else address)
        connection = Connection(opening.detach())
    answer_challenge(connection, key.encode())
    deliver_challenge(connection, key.encode())
    return connection


def _limited(end: socket.socket) -> socket.socket:
    """In the kernel, since a `Connection` reads and writes the bare descriptor."""
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        end.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", STALLED_SECONDS, 0))
    if end.family == socket.AF_INET:
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return end
