"""Starts each browser engine at a phone's size, through Selenium.

Playwright, which drives the other browser tests, works only with its own build of WebKit.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver

from tests.e2e.browsers import CHROMIUM, QUICK_CHROMIUM, find
from tests.e2e.engines.tab import Tab
from tests.e2e.support import ROOT

PHONE = {"width": 375, "height": 700}
FIREFOX = ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"]


def program(name):
    """A driver's path. Given none, Selenium would download one."""
    found = shutil.which(name) or shutil.which(name, path=ROOT / ".cache/geckodriver/bin")
    return found or pytest.skip(f"{name} is not installed.")


@contextmanager
def chromium():
    service = webdriver.ChromeService(program("chromedriver"))
    options = webdriver.ChromeOptions()
    path = find("WHOLETURN_CHROMIUM", ["chromium-headless-shell", *CHROMIUM])
    options.binary_location = path or pytest.skip("Chromium is not installed.")
    for argument in ["--headless", "--disable-component-update", *QUICK_CHROMIUM]:
        options.add_argument(argument)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it.
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": PHONE | {"touch": True}})
    with webdriver.Chrome(options, service) as driver:
        yield Tab(driver, pointer="touch")


@contextmanager
def firefox():
    service = webdriver.FirefoxService(program("geckodriver"))
    options = webdriver.FirefoxOptions()
    options.binary_location = find("WHOLETURN_FIREFOX", FIREFOX) or pytest.skip("Firefox is not installed.")
    options.add_argument("-headless")
    options.set_preference("javascript.options.wasm_optimizingjit", False)  # See QUICK_CHROMIUM.
    options.set_preference("ui.primaryPointerCapabilities", 1)  # The style sheets see `pointer: coarse`.
    options.enable_bidi = True  # The window itself is never narrower than 500 pixels.
    with webdriver.Firefox(options, service) as driver:
        driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=PHONE)
        yield Tab(driver, pointer="touch")


@contextmanager
def webkit():
    """WebKitGTK. Its driver turns touches into clicks, and its toolbar keeps it about 450 pixels wide."""
    path = program("WebKitWebDriver")
    with virtual_screen() as display:
        settings = {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # There is no graphics card to composite with.
            "JSC_useOMGJIT": "false",  # See QUICK_CHROMIUM.
        }
        service = webdriver.WebKitGTKService(path, env=os.environ | settings)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            driver.set_window_size(**PHONE)
            yield Tab(driver, pointer="mouse")


@contextmanager
def virtual_screen():
    """Xvfb picks a display that is free, and prints its number once it is ready."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()
