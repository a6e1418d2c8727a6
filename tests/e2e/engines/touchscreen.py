"""An X server with a touchscreen that a test can touch, for WebKitGTK, whose driver has only a mouse.

The touchscreen is Xorg's `inputtest` driver. `man inputtestdrv` explains it, and Xorg's header
xf86-input-inputtest-protocol.h has the messages that are packed here.
"""

import socket
import struct
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

# The `Xorg` on the PATH may be a wrapper that starts only from a console.
XORG = Path("/usr/lib/xorg")
WIDTH, HEIGHT = 1024, 768
# The server draws into memory, and opens none of the computer's own devices.
CONFIGURATION = f"""
Section "ServerFlags"
  Option "AutoAddDevices" "false"
  Option "AutoAddGPU" "false"
EndSection
Section "Module"
  Disable "glx"
EndSection
Section "Device"
  Identifier "memory"
  Driver "dummy"
EndSection
Section "Screen"
  Identifier "screen"
  Device "memory"
  DefaultDepth 24
  SubSection "Display"
    Depth 24
    Virtual {WIDTH} {HEIGHT}
  EndSubSection
EndSection
Section "InputDevice"
  Identifier "touchscreen"
  Driver "inputtest"
  Option "DeviceType" "Touch"
  Option "SocketPath" "touch.socket"
  Option "AutoServerLayout" "true"
EndSection
"""
VERSION_MESSAGE, TOUCH_MESSAGE = 0, 6
BEGIN, MOVE, END = 18, 19, 20  # XInput's numbers for the three events of a touch.
AXIS_MAX = 0xFFFF


class Touchscreen:
    def __init__(self, display, folder, connection):
        self.display = display
        self.folder = folder  # It is deleted with the screen.
        self._connection = connection
        self._send(VERSION_MESSAGE, struct.pack("HH", 1, 1))

    def touch(self, places):
        """Puts a finger on the first (x, y), moves it through the others, and lifts it."""
        first, *others = places
        self._report(BEGIN, *first)
        for place in others:
            self._report(MOVE, *place)
        self._report(END, *places[-1])

    def _report(self, event, x, y):
        finger, axes_in_use = 1, 0b11
        axes = (x / WIDTH * AXIS_MAX, y / HEIGHT * AXIS_MAX)
        # The message has room for 128 numbers, of which a touch needs two.
        self._send(TOUCH_MESSAGE, struct.pack("II4xB11x128d", finger, event, axes_in_use, *axes, *[0] * 126))
        time.sleep(0.02)  # GTK merges the moves that arrive within one frame.

    def _send(self, kind, body):
        self._connection.sendall(struct.pack("II", 8 + len(body), kind) + body)


@contextmanager
def touchscreen():
    """Xorg picks a display that is free, and prints its number once it is ready."""
    if not (XORG / "modules/drivers/dummy_drv.so").exists():
        pytest.skip("xserver-xorg-video-dummy is not installed.")
    with TemporaryDirectory() as folder:
        Path(folder, "xorg.conf").write_text(CONFIGURATION)
        options = "-config xorg.conf -logfile xorg.log -displayfd 1 -nolisten tcp -noreset -quiet"
        command = [XORG / "Xorg", *options.split()]
        with (
            subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
            socket.socket(socket.AF_UNIX) as connection,
        ):
            try:
                number = server.stdout.readline().strip()
                assert number, Path(folder, "xorg.log").read_text()
                connection.connect(f"{folder}/touch.socket")
                yield Touchscreen(f":{number}", Path(folder), connection)
            finally:
                server.terminate()
