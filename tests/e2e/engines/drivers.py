"""Starts each browser engine at a phone's size and with touch, through Selenium.

Playwright, which drives the other browser tests, works only with its own build of WebKit.
"""

import os
import shutil
from contextlib import contextmanager
from functools import partial

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from tests.e2e.browsers import CHROMIUM, QUICK_CHROMIUM, find
from tests.e2e.engines.tab import Tab
from tests.e2e.engines.touchscreen import touchscreen
from tests.paths import ROOT

PHONE = {"width": 375, "height": 700}
FIREFOX = ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"]


def program(name):
    """A driver's path. Given none, Selenium would download one."""
    found = shutil.which(name) or shutil.which(name, path=ROOT / ".cache/geckodriver/bin")
    return found or pytest.skip(f"{name} is not installed.")


def emulate_touch(driver, places):
    """Puts a finger on the first (x, y), moves it through the others, and lifts it."""
    actions = ActionBuilder(driver, mouse=PointerInput("touch", "finger"), duration=0)
    first, *others = places
    actions.pointer_action.move_to_location(*first).pointer_down()
    for place in others:
        actions.pointer_action.move_to_location(*place)
    actions.pointer_action.pointer_up()
    actions.perform()


@contextmanager
def chromium():
    service = webdriver.ChromeService(program("chromedriver"))
    options = webdriver.ChromeOptions()
    path = find("WHOLETURN_CHROMIUM", ["chromium-headless-shell", *CHROMIUM])
    options.binary_location = path or pytest.skip("Chromium is not installed.")
    for argument in ["--headless", "--disable-component-update", *QUICK_CHROMIUM]:
        options.add_argument(argument)
    # The driver ends only the script that Debian starts Chromium with. On a pipe, Chromium ends with it.
    options.add_argument("--remote-debugging-pipe")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it.
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": PHONE | {"touch": True}})
    with webdriver.Chrome(options, service) as driver:
        yield Tab(driver, partial(emulate_touch, driver))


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
        # A touch on the page does not reach a frame from another site.
        yield Tab(driver, partial(emulate_touch, driver), touches_frames_from_inside=True)


@contextmanager
def webkit():
    """WebKitGTK. Its driver cannot emulate touch, so the touches come from the screen that it is on."""
    path = program("WebKitWebDriver")
    with touchscreen() as screen:
        settings = {
            "DISPLAY": screen.display,
            "GDK_BACKEND": "x11",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # There is no graphics card to composite with.
            "JSC_useOMGJIT": "false",  # See QUICK_CHROMIUM.
            "XDG_CONFIG_HOME": str(screen.folder),
        }
        # With its usual buttons, the toolbar keeps the window about 450 pixels wide.
        (screen.folder / "gtk-3.0").mkdir()
        (screen.folder / "gtk-3.0/gtk.css").write_text("* { min-width: 0; padding: 0 }")
        service = webdriver.WebKitGTKService(path, env=os.environ | settings)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            driver.set_window_rect(x=0, y=0, **PHONE)

            def touch(places):
                toolbar = driver.execute_script("return outerHeight - innerHeight")
                screen.touch([(x, toolbar + y) for x, y in places])

            yield Tab(driver, touch)
