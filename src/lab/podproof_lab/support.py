"""Errors, progress, time and waiting."""

import concurrent.futures
import datetime
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")
R = TypeVar("R")

FINE, FOUND, UNUSABLE, INCONCLUSIVE, INTERRUPTED = 0, 1, 2, 3, 130
START = time.monotonic()


class LabError(Exception):
    """Bad input, or a lab that cannot run. The message is for the user."""


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def say(message: str) -> None:
    print(f"[{time.monotonic() - START:6.1f}s] {printable(message)}", file=sys.stderr, flush=True)


def show(text: str) -> None:
    """Prints a result, to a reader that may have gone."""
    try:
        print(printable(text), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: object) -> None:
    print(f"podproof-lab: {printable(str(message))}", file=sys.stderr, flush=True)


def now() -> str:
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def sh(*argv: object) -> str:
    words = [str(word) for word in argv]
    run = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if run.returncode:
        raise LabError(f"`{' '.join(words)}` failed: {run.stderr.strip()[-500:]}")
    return run.stdout


def poll(condition: Callable[[], T], timeout: float, interval: float = 0.05) -> T | None:
    """The first true value of the condition, or None after the timeout."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() >= deadline:
            return None
        time.sleep(interval)
    return value


def require(condition: Callable[[], object], timeout: float, what: str) -> None:
    if not poll(condition, timeout, 0.2):
        raise LabError(f"timed out waiting for {what}, after {timeout:.0f} s")


def background(function: Callable[..., object], *args: object) -> None:
    threading.Thread(target=function, args=args, daemon=True).start()


def in_parallel(function: Callable[[T], R], items: Iterable[T], workers: int = 64) -> list[R]:
    with concurrent.futures.ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, items))
