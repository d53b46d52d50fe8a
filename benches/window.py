"""The real window, watched from outside through the X server."""

import math
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from Xlib import X, display
from Xlib.ext import damage, xtest

from measure import Glisten, report

CENTER = (640, 370)
FILE_MENU = (20, 12)
# A part of the left panel that the open menu covers: x, y, width and height.
UNDER_MENU = (12, 36, 120, 16)
# The end of the status bar, which counts the samples.
SAMPLE_COUNT = (1080, 780, 200, 16)
WHEEL_UP, WHEEL_DOWN = 4, 5
MENU_TRIES = 20


def comes_true(condition: Callable[[], bool], seconds: float) -> bool:
    end = time.perf_counter() + seconds
    while not condition():
        if time.perf_counter() > end:
            return False
        time.sleep(0.002)
    return True


class Editor:
    def __init__(self, glisten: Glisten, preset: str) -> None:
        self.screen = display.Display()
        self.screen.damage_query_version()
        start = time.perf_counter()
        home = Path(f"home-{start}").resolve()
        self.process = subprocess.Popen([glisten.binary, preset], env={**os.environ, "XDG_DATA_HOME": str(home)})
        while not self.shows_subject():
            if self.process.poll() is not None:
                raise RuntimeError("the editor closed")
            time.sleep(0.02)
        self.start_seconds = time.perf_counter() - start
        self.screen.screen().root.damage_create(damage.DamageReportRawRectangles)

    def shows_subject(self) -> bool:
        row = self.screen.screen().root.get_image(CENTER[0] - 200, CENTER[1] - 60, 400, 1, X.ZPixmap, 0xFFFFFF).data
        return sum(red > 120 for red in row[2::4]) > 40

    def frames(self) -> int:
        """How many were presented since the last call."""
        self.screen.sync()
        areas = [getattr(self.screen.next_event(), "area", None) for _ in range(self.screen.pending_events())]
        return sum(area is not None and area.y == 0 and area.width > 1000 for area in areas)

    def proc(self, name: str) -> str:
        return Path(f"/proc/{self.process.pid}/{name}").read_text()

    def cpu_seconds(self) -> float:
        return sum(map(int, self.proc("stat").split()[13:15])) / os.sysconf("SC_CLK_TCK")

    def come_to_rest(self) -> None:
        time.sleep(2)
        while self.frames():
            time.sleep(2)

    def drag(self, seconds: float) -> float:
        """Frames a second."""
        xtest.fake_input(self.screen, X.MotionNotify, x=CENTER[0], y=CENTER[1] - 250)
        self.come_to_rest()
        xtest.fake_input(self.screen, X.ButtonPress, 1)
        start, frames = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < seconds:
            x, y = CENTER[0] + 150 * math.sin(2 * elapsed), CENTER[1] - 280 + 30 * math.cos(2 * elapsed)
            xtest.fake_input(self.screen, X.MotionNotify, x=round(x), y=round(y))
            frames += self.frames()
            time.sleep(0.008)
        xtest.fake_input(self.screen, X.ButtonRelease, 1)
        if not any("*" in str(child.get_wm_name()) for child in self.screen.screen().root.query_tree().children):
            raise RuntimeError("the drag did not move the camera")
        return frames / seconds

    def point_at(self, place: tuple[int, int]) -> None:
        xtest.fake_input(self.screen, X.MotionNotify, x=place[0], y=place[1])
        self.screen.sync()

    def click(self, button: int = 1) -> None:
        xtest.fake_input(self.screen, X.ButtonPress, button)
        xtest.fake_input(self.screen, X.ButtonRelease, button)
        self.screen.sync()

    def pixels(self, area: tuple[int, int, int, int]) -> bytes:
        return bytes(self.screen.screen().root.get_image(*area, X.ZPixmap, 0xFFFFFF).data)

    def wait_for_samples(self) -> None:
        """The status bar has few things to say before it starts counting."""
        seen, end = set[bytes](), time.perf_counter() + 900
        while len(seen) < 5:
            if self.process.poll() is not None or time.perf_counter() > end:
                raise RuntimeError("the editor gathered no samples")
            seen.add(self.pixels(SAMPLE_COUNT))
            time.sleep(0.1)

    def menu_ms(self) -> float:
        """From a click until the menu is on the screen. A second click closes it again."""
        panel = self.pixels(UNDER_MENU)
        start = time.perf_counter()
        self.click()
        if not comes_true(lambda: self.pixels(UNDER_MENU) != panel, 60):
            raise RuntimeError("the File menu did not open")
        ms = 1000 * (time.perf_counter() - start)
        self.click()
        if not comes_true(lambda: self.pixels(UNDER_MENU) == panel, 60):
            raise RuntimeError("the File menu did not close")
        return ms

    def keeps_drawing(self) -> bool:
        """Whether frames still come, once those that answer the last input have passed."""
        time.sleep(0.3)
        self.frames()
        return all(comes_true(lambda: self.frames() > 0, 5) for _ in range(3))

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.screen.close()


def window(glisten: Glisten) -> None:
    for preset in ("diamond", "traced-diamond", "drizzle"):
        # The first start fills the driver's shader cache.
        editor = Editor(glisten, preset)
        editor.come_to_rest()
        editor.close()
        editor = Editor(glisten, preset)
        editor.come_to_rest()
        report(f"{preset}: start to first picture", editor.start_seconds, "s", at_most=1.5)
        before = editor.cpu_seconds()
        time.sleep(5)
        report(f"{preset}: at rest, of a core", 100 * (editor.cpu_seconds() - before) / 5, "%", at_most=1)
        report(f"{preset}: at rest, frames drawn", editor.frames(), "", at_most=0)
        report(f"{preset}: dragging in a 1280 × 800 window", editor.drag(6), "fps", at_least=20)
        peak_megabytes = int(editor.proc("status").split("VmHWM:")[1].split()[0]) * 1024e-6
        report(f"{preset}: peak memory, after all that", peak_megabytes, "MB", at_most=400)
        editor.close()


def menu(glisten: Glisten) -> None:
    """A try counts only if the picture is still unfinished after it. A finished one is started again by zooming."""
    editor = Editor(glisten, "halo")
    try:
        if glisten.is_software():
            # Without a GPU, compiling the shaders and lighting the ground take long enough to use up the tries.
            editor.wait_for_samples()
        editor.point_at(FILE_MENU)
        times: list[float] = []
        for attempt in range(3 * MENU_TRIES):
            time.sleep(random.uniform(0.05, 0.5))
            ms = editor.menu_ms()
            if editor.keeps_drawing():
                times.append(ms)
            else:
                editor.point_at(CENTER)
                editor.click(WHEEL_UP if attempt % 2 else WHEEL_DOWN)
                editor.keeps_drawing()
                editor.point_at(FILE_MENU)
            if len(times) == MENU_TRIES:
                break
        else:
            return print("  not measured: the picture is finished too soon")
    finally:
        editor.close()
    report(f"halo, gathering: opening a menu, median of {MENU_TRIES}", statistics.median(times), "ms", at_most=100)
    report("  and the worst", max(times), "ms", at_most=100)
