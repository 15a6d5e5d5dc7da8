"""Which local user is at the other end of a connection, and what the store's permissions let that user do."""

import os
import socket
import stat
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from rdfkbc.store import generations
from rdfkbc.store.snapshot import DATABASE, MANIFEST

Address = tuple[str, int]

_TABLES = {"/proc/net/tcp": (socket.AF_INET, ""), "/proc/net/tcp6": (socket.AF_INET6, "::ffff:")}


class Permissions:
    """The server shows nobody what they could not read from the store's files, and decides nothing for them either."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()

    def allow(self, user: int | None, *, writing: bool) -> bool:
        """`None` is a user of whom nothing is known."""
        if user is not None and user in (0, _own_user()):
            return True
        if sys.platform == "win32":
            return False  # its permissions are not in these bits
        generation = generations.latest(self._root) or self._root
        needs = dict.fromkeys((generation, *generation.parents), os.X_OK)
        needs |= {generation / MANIFEST: os.R_OK, generation / DATABASE: os.R_OK | os.X_OK}
        needs |= {self._root: os.R_OK | os.X_OK | os.W_OK * writing}
        groups = _groups_of(user)
        try:
            return all(_rights(path.stat(), user, groups) & need == need for path, need in needs.items())
        except OSError:
            return False


def user_at(client: Address, server: Address) -> int | None:
    """The owner of the client's socket. Only Linux tells that of other users, sandboxed browsers and sshd."""
    for table, (family, prefix) in _TABLES.items():
        ends = " ".join(_as_listed(family, prefix + host, port) for host, port in (client, server))
        with suppress(OSError), Path(table).open() as lines:
            for fields in (line.split() for line in lines if ends in line):
                if fields[9] != "0":  # a closed socket has no inode, and is listed as root's
                    return int(fields[7])
    return _own_user() if _is_own(client, server) else None


def _as_listed(family: int, host: str, port: int) -> str:
    words = memoryview(socket.inet_pton(family, host)).cast("I")
    return "".join(f"{word:08X}" for word in words) + f":{port:04X}"


def _is_own(client: Address, server: Address) -> bool:
    name = psutil.Process().username()
    for process in psutil.process_iter(["username"]):
        with suppress(psutil.Error):
            sockets = process.net_connections("tcp") if process.info["username"] == name else []
            if any((*each.laddr[1:], *each.raddr[1:]) == (client[1], server[1]) for each in sockets):
                return True
    return False


def _own_user() -> int:
    return 0 if sys.platform == "win32" else os.geteuid()


def _groups_of(user: int | None) -> list[int]:
    import pwd

    with suppress(KeyError):
        if user is not None:
            account = pwd.getpwuid(user)
            return os.getgrouplist(account.pw_name, account.pw_gid)
    return []


def _rights(file: os.stat_result, user: int | None, groups: list[int]) -> int:
    shift = 6 if file.st_uid == user else 3 if file.st_gid in groups else 0
    return stat.S_IMODE(file.st_mode) >> shift & 0o7
