"""The page with long histories: paste to result, slider to paint, responsiveness and memory.

The baseline is the same page with a history of 101 messages. Every time is taken in the page, up to the
frame that shows the new answer.
"""

import json
import random
import statistics
import tempfile
import threading
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from tests import histories
from tests.bench.tables import table
from tests.e2e.browsers import find_chromium
from tests.e2e.servers import Server, files_in
from tests.e2e.support import build_site, wait_for_live_answer

SIZES = (101, 10_000, 100_000)
FORMATS = ("lesson", "openai-chat", "anthropic")

HELPERS = """
window.painted = (done) => new Promise((resolve) => {
  const watcher = new MutationObserver(() => {
    if (!done()) return;
    watcher.disconnect();
    // A message posted from an animation frame is handled once that frame is painted.
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(performance.now());
      channel.port2.postMessage(null);
    });
  });
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
});
window.said = () => document.querySelector(".verdict [role=status]").textContent;
"""
PASTE = """async (text) => {
  const area = document.querySelector("textarea");
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  area.select();
  let [longest, beat] = [0, performance.now()];
  const pulse = setInterval(() => {
    longest = Math.max(longest, performance.now() - beat);
    beat = performance.now();
  }, 4);
  const start = performance.now();
  const end = painted(() => document.querySelector(".picture:not(.stale) [data-row='9']"));
  if (area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }))) {
    area.value = text;
    area.dispatchEvent(new Event("input"));
  }
  const time = (await end) - start;
  const checked = () => !said().includes("Checking");
  const withFindings = checked() ? time : (await painted(checked)) - start;
  clearInterval(pulse);
  return [time, withFindings, longest];
}"""
SLIDE = """async ([moves, pause]) => {
  const slider = document.querySelector("[type=range]");
  const times = [];
  for (let move = 0; move < moves; move++) {
    const value = Math.round(slider.max * (0.3 + (0.5 * move) / moves));
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    // As a drag's events do, each move comes at the start of a frame.
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    const end = painted(() => said().includes(`of ${value.toLocaleString("en")} `));
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    times.push((await end) - start);
  }
  return times;
}"""


def history_text(format, size):
    rng = random.Random(size)
    if format == "lesson":
        turn = "assistant {} tool_use\nuser {} tool_result\n"
        turns = (turn.format(rng.randint(50, 400), rng.randint(50, 4000)) for _ in range(size // 2))
        return "budget 100000\nuser 1200 task\n" + "".join(turns)
    history = histories.sound(rng, format, turns=size // 2, body=True, extras=False)
    messages = histories.messages_of(history)
    end = next(
        index
        for index in range(size - 1, len(messages) + 1)
        if index == len(messages) or is_reply(messages[index])
    )
    return json.dumps(histories.with_messages(history, messages[:end]))


def is_reply(message):
    return message["role"] == "assistant"


class PeakMemory(threading.Thread):
    """The largest resident size of any renderer. The worker lives in the page's."""

    peak = 0

    def __enter__(self):
        self.done = threading.Event()
        self.renderers = [
            p for p in psutil.Process().children(recursive=True) if "--type=renderer" in " ".join(p.cmdline())
        ]
        self.start()
        return self

    def run(self):
        while not self.done.wait(0.1):
            self.peak = max(self.peak, *(p.memory_info().rss for p in self.renderers if p.is_running()))

    def __exit__(self, *_):
        self.done.set()
        self.join()


def measure(browser, url, text, attempts, moves):
    pastes = []
    for attempt in range(attempts):
        with browser.new_context(service_workers="block") as context:
            context.add_init_script(HELPERS)
            page = context.new_page()
            page.goto(url)
            wait_for_live_answer(page)
            page.wait_for_timeout(2500)  # As long as it takes to fetch something to paste.
            with PeakMemory() as memory:
                pastes.append(page.evaluate(PASTE, text))
                slides = page.evaluate(SLIDE, [moves, 0]) if attempt == attempts - 1 else []
    medians = map(statistics.median, zip(*pastes, strict=True))
    return *medians, statistics.median(slides), statistics.quantiles(slides, n=20)[-1], memory.peak


def row(browser, url, format, size):
    text = history_text(format, size)
    *times, memory = measure(browser, url, text, *((1, 20) if size > 10_000 else (3, 200)))
    sizes = f"{size:,}", f"{len(text) / 1e6:.2f} MB"
    return format, *sizes, *(f"{time:,.0f} ms" for time in times), f"{memory / 1e6:,.0f} MB"


def slider_in_views(browser, url, format):
    """Each move comes after a pause, in which the view has begun its own work."""
    with browser.new_context(service_workers="block") as context:
        context.add_init_script(HELPERS)
        page = context.new_page()
        page.goto(url)
        wait_for_live_answer(page)
        page.evaluate(PASTE, history_text(format, 10_000))
        for tab in page.locator(".picture > .tabs button").all():
            tab.click()
            slides = page.evaluate(SLIDE, [40, 200])
            times = statistics.median(slides), statistics.quantiles(slides, n=20)[-1]
            yield format, tab.text_content(), *(f"{time:,.0f} ms" for time in times)


def main():
    with tempfile.TemporaryDirectory() as folder:
        files = files_in(build_site(Path(folder)))
    with Server(files) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        times = ("Paste to result", "With findings", "Longest pause", "Slider, median", "Slider, 95th")
        rows = (row(browser, site.url, format, size) for size in SIZES for format in FORMATS)
        table(f"Chromium {browser.version}", ("Format", "Messages", "Text", *times, "Memory"), rows)
        views = (view for format in FORMATS for view in slider_in_views(browser, site.url, format))
        table("The slider in each view, at 10,000 messages", ("Format", "View", "Median", "95th"), views)


if __name__ == "__main__":
    main()
