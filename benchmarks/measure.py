"""Timing a whole command."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

RDFKBC = Path(sys.executable).with_name("rdfkbc")


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of its largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.megabytes:,.0f} MB"


def measure(*command: object) -> Usage:
    started = time.monotonic()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return Usage(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
