"""Frame rate during a drag, the time of a pick, and memory after many changes."""

import subprocess

from tests.bench.startup import fresh_profile, renderers
from tests.browser.reader import SAVE_DATA

# Moves the first slider in view on every frame, as a pointer would. Gives the rates of all frames and of new plots.
DRAG = """async (moving) => {
  const sliders = [...document.querySelectorAll("[data-slider]:enabled")];
  const slider = sliders.find((each) => each.checkVisibility());
  const frame = () => new Promise(requestAnimationFrame);
  let frames = 0;
  const painted = new Set(); // a plot can paint twice in one frame
  const count = () => painted.add(frames);
  const { repainted } = Bokeh.index.roots[0];
  repainted.connect(count);
  const start = await frame();
  let now = start;
  for (; now - start < 3000; now = await frame()) {
    frames++;
    if (!moving) continue;
    slider.value = Math.round(slider.max / 5) + (frames % 20);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }
  repainted.disconnect(count);
  return [frames, painted.size].map((number) => (1000 * number) / (now - start));
}"""
# Milliseconds from a click to the frames that show its figures and its advice: for opening the picker, then each pick.
PICKS = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const isBusy = () => document.querySelector("[data-sheet][data-busy]");
  async function timed(button, isWaiting) {
    const start = performance.now();
    async function paintedAfter(waiting) {
      do await frame(); while (waiting());
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    }
    button.click();
    return [await paintedAfter(isWaiting), await paintedAfter(isBusy)];
  }
  const times = [await timed(document.querySelector("[data-opens=picker]"), isBusy)];
  for (let row = 0; row < 5; row++) {
    for (const kind of ["model", "device"]) {
      const before = location.search; // it changes in the same task as the figures
      const button = document.querySelectorAll(`[data-tag="choices:${kind}"] button`)[row + 1];
      times.push(await timed(button, () => location.search === before && isBusy()));
      if (location.search === before) throw Error("a pick changed nothing");
    }
  }
  return times;
}"""
# Makes that many changes, each after the answer to the last.
CHANGES = """async (count) => {
  const slider = document.querySelector("[data-slider=W]");
  const total = document.querySelector("[data-figure=total]").closest("[data-live]");
  let answered;
  const observer = new MutationObserver(() => answered());
  observer.observe(total, { attributes: true, childList: true, characterData: true, subtree: true });
  for (let change = 0; change < count; change++) {
    slider.value = slider.max * (0.2 + (change % 50) / 100);
    slider.dispatchEvent(new Event(change % 10 ? "input" : "change", { bubbles: true }));
    await new Promise((resolve) => (answered = resolve));
  }
  observer.disconnect();
}"""
WARM_UP, MEASURED = 500, 2000


def opened(context, address, engine):
    """A page on which that engine answers."""
    page = context.new_page()
    if engine == "preview":
        page.add_init_script(SAVE_DATA)
    page.goto(address)
    page.locator(f"html[data-engine={engine}][data-plotted]").wait_for(state="attached", timeout=120_000)
    return page


def drag_rates(playwright, address, engine):
    """Frames per second of the idle page, and plot updates per second in a drag, once warm."""
    with fresh_profile(playwright) as context:
        page = opened(context, address, engine)
        page.evaluate(DRAG, True)
        return page.evaluate(DRAG, False)[0], page.evaluate(DRAG, True)[1]


def pick_seconds(playwright, address):
    """How long the picker takes to open on the preview, and then the figures and the advice of each of ten picks."""
    with fresh_profile(playwright) as context:
        page = opened(context, address, "preview")
        page.wait_for_load_state("networkidle")
        (opens, _), *picks = [(figures / 1000, advice / 1000) for figures, advice in page.evaluate(PICKS)]
        return opens, *zip(*picks, strict=True)


def memory(playwright, address, engine):
    """Bytes in the page's JavaScript heap and in its whole process, after a warm-up and after the measured changes."""
    with fresh_profile(playwright) as context:
        page = opened(context, address, engine)

        def after(count):
            page.evaluate(CHANGES, count)
            page.request_gc()
            page.wait_for_timeout(2000)
            command = ["ps", "-o", "rss=", "-p", ",".join(map(str, renderers(context)))]
            resident = max(map(int, subprocess.run(command, capture_output=True, check=False).stdout.split()))
            return context.new_cdp_session(page).send("Runtime.getHeapUsage")["usedSize"], resident * 1024

        return after(WARM_UP), after(MEASURED)
