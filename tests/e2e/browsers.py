"""Finds the browsers that tests and benchmarks drive."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CHROMIUM = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
]
# Optimising Python's WebAssembly takes longer than most tests last, and more than doubles their cost.
QUICK_CHROMIUM = ["--js-flags=--liftoff-only", "--disable-gpu", "--renderer-process-limit=1"]


def find(setting, usual):
    return os.environ.get(setting) or next(filter(None, map(shutil.which, usual)), None)


def find_chromium(playwright, prefer_shell=False):
    """The machine's own Chromium, or else Playwright's, which is downloaded if need be.

    The headless shell is the same engine without a browser's window, and opens a page in a third of the time.
    """
    names = ["chromium-headless-shell", *CHROMIUM] if prefer_shell else CHROMIUM
    if found := find("WHOLETURN_CHROMIUM", names):
        return found
    path = playwright.chromium.executable_path
    if not Path(path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"], check=False)
    if not Path(path).exists():
        raise RuntimeError(
            "No Chromium was found or could be downloaded. Install one, or set WHOLETURN_CHROMIUM."
        )
    return path
