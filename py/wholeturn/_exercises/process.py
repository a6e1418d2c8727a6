"""Marks code on the command line, with harness.py in a child process.

This keeps a mistake, or a trick, from reaching the grader or the next file. It is not a sandbox: the child
has the rights of whoever runs the command. web/src/exercises/confined.ts does the same job in the page.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO

from wholeturn._model import steps

from . import limits
from .exercise import Exercise
from .grader import grade
from .marks import Mark
from .replies import stopped

_START_SECONDS = 60


def mark_in_process(exercise: Exercise, source: str, seed: int = 0) -> Mark:
    with TemporaryDirectory(prefix="marking-", ignore_cleanup_errors=True) as folder:
        child = _Child(folder)
        try:
            child.wait_until_ready()
            return steps.run(grade(exercise, source, seed), {"answer": child.answer})
        finally:
            child.end()


class _Child:
    def __init__(self, folder: str) -> None:
        harness = shutil.copy(Path(__file__).with_name("harness.py"), folder)
        # As in the page, there is the standard library and nothing else (-S), and no variable holds a secret.
        needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
        self._process = subprocess.Popen(
            [sys.executable, "-S", "-P", "-B", "-X", "utf8", harness],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env={"PYTHONHASHSEED": "0", **needed},
            start_new_session=True,
        )
        self._jobs: Queue[bytes] = Queue()
        self._replies: Queue[bytes] = Queue()
        self._stopped = ""  # The cause.
        self._deadline = 0.0
        # A pipe has no timeout, and code can block both of them, so a thread waits on them.
        Thread(target=self._relay, args=(self._process.stdin, self._process.stdout), daemon=True).start()

    def _relay(self, jobs: IO[bytes], replies: IO[bytes]) -> None:
        with suppress(OSError), replies, jobs:
            self._replies.put(replies.readline())
            while job := self._jobs.get():
                jobs.write(job)
                jobs.flush()
                self._replies.put(replies.readline(limits.REPLY_CHARACTERS))
        self._replies.put(b"")

    def wait_until_ready(self) -> None:
        if not self._wait(_START_SECONDS):
            raise OSError(0, "Python did not start, so no code could be marked", sys.executable)
        self._deadline = time.monotonic() + limits.ALL_JOBS_SECONDS

    def answer(self, job: str) -> str:
        if not self._stopped and time.monotonic() > self._deadline:
            self._stopped = "too_slow"
        if self._stopped:
            return stopped(self._stopped)
        self._jobs.put(f"{job}\n".encode())
        reply = self._wait(limits.JOB_SECONDS)
        if reply is None:
            self._stopped = "timeout"
            with suppress(ValueError):  # Windows cannot send it.
                self._process.send_signal(signal.SIGINT)  # The harness then tells which line was running.
            reply = self._wait(limits.GRACE_SECONDS)
        if reply and reply.endswith(b"\n"):
            return reply.decode(errors="replace")
        self._stopped = self._stopped or "crash"
        return stopped(self._stopped)

    def _wait(self, seconds: float) -> bytes | None:
        try:
            return self._replies.get(timeout=seconds)
        except Empty:
            return None

    def end(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)  # With any process that the code has started.
        self._process.kill()
        self._process.wait()
        self._jobs.put(b"")
