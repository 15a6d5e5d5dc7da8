"""Timing a whole command."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

RDFKBC = Path(sys.executable).with_name("rdfkbc")

# A process's peak memory starts at its parent's, so a small one stands between.
_LAUNCHER = """
import os, sys, time
started = time.monotonic()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of its largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.megabytes:,.0f} MB"


def measure(*command: object) -> Usage:
    run = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"failed: {command}\n{run.stderr}")
    return Usage(*map(float, run.stdout.split()))
