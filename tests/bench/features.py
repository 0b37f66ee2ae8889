"""Time a link or a file to its last result, through the page, the command and the API."""

import contextlib
import subprocess
import sys
import time

import turntax
from tests.browser.reader import start_over

# Milliseconds until the page has answered a link, and until nothing on it is pending.
OPEN_LINK = """async (query) => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  history.pushState(null, "", `?${query}`);
  dispatchEvent(new Event("popstate"));
  do await frame(); while (document.querySelector("[data-busy]"));
  const answered = performance.now() - start;
  while (document.querySelector("[data-pending]")) await frame();
  return [answered, performance.now() - start];
}"""
# Starts the clock when a file is chosen, and stops it when it is refused, or is read and nothing is pending.
WATCH_FILE = """() => {
  const status = document.querySelector('[data-tag="tasks:files"]');
  const isRead = () => status.textContent.includes(": Read ");
  const chosen = new Promise((resolve) => addEventListener("change", resolve, { capture: true, once: true }));
  window.reading = chosen.then(async () => {
    const start = performance.now();
    do await new Promise(requestAnimationFrame);
    while (!status.querySelector(".warning") && (!isRead() || document.querySelector("[data-busy], [data-pending]")));
    return [isRead(), performance.now() - start];
  });
}"""


def seconds_of(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def command_seconds(*arguments, check=True):
    command = [sys.executable, "-m", "turntax", *map(str, arguments), "--json"]
    return seconds_of(lambda: subprocess.run(command, check=check, capture_output=True))


def link_seconds(page, file, query):
    """Until the page answers, until it has every result, and the same by the command and by the API."""
    link = f"{file}?{query}"
    on_page = [milliseconds / 1000 for milliseconds in page.evaluate(OPEN_LINK, query)]
    return *on_page, command_seconds("report", link), seconds_of(lambda: turntax.report(link))


def file_seconds(page, path, readable=True):
    """To read a file or else to refuse it: on the page, by the command and by the API."""
    start_over(page)
    page.evaluate(WATCH_FILE)
    page.locator("input[type=file]").set_input_files(path)
    was_read, milliseconds = page.evaluate("reading")
    assert was_read == readable, path

    def read():
        with contextlib.nullcontext() if readable else contextlib.suppress(turntax.InputError):
            turntax.read(path)

    return milliseconds / 1000, command_seconds("read", path, check=readable), seconds_of(read)
