"""What a reader does to a page or a frame, and what they see there."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

DEFAULTS = {"W": 14, "k": 131072, "B": 800, "C0": 12000, "D": 2000, "N": 400, "R": 2, "L": 1.5, "T": 80}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SAVE_DATA = "Object.defineProperty(navigator.connection, 'saveData', { value: true })"
FAILED_LOADS = ("Failed to load", "turntax:", "wasm instantiation failed", "Error", "network error", "preload")
PICK = "model=qwen3.6-27b&device=rtx-3090&quant=q4_k_m"
POINTS = "model=custom&points=0:17.6ms;8192:21.9ms;16384:26ms;32768:34.9ms;65536:51.6ms"


def summed(**changes):
    """The total, turn by turn."""
    v = DEFAULTS | changes
    contexts = (v["C0"] + turn * v["D"] for turn in range(int(v["T"])))
    return sum(v["N"] * (v["W"] + v["k"] * context / 1e9) / v["B"] + v["R"] * v["L"] for context in contexts)


def address_of(page):
    """The page's address. After a burst of changes the bar lags, until the page is about to be left."""
    return page.evaluate("dispatchEvent(new Event('beforeunload')), location.href")


def query(address):
    return dict(parse_qsl(urlsplit(address).query))


def box(page, key):
    return page.locator(f"input[data-input={key}]")


def slider(page, key):
    return page.locator(f"input[data-slider={key}]")


def figure(page, name):
    return page.locator(f"[data-figure={name}]").first


def value(page, name):
    return float(figure(page, name).get_attribute("data-value"))


def number_in(page, key):
    return float(box(page, key).input_value().replace(",", ""))


def enter(page, key, text):
    box(page, key).fill(text)
    box(page, key).press("Enter")


def expect_total(page, **changes):
    page.wait_for_function(
        "wanted => Math.abs(document.querySelector('[data-figure=total]').dataset.value / wanted - 1) < 1e-9",
        arg=summed(**changes),
        timeout=15_000,
    )


def expect_query(page, key, value):
    page.wait_for_url(lambda address: query(address).get(key) == value, wait_until="commit", timeout=15_000)


def settle(page):
    """Wait until the page has answered all that was done to it, and has painted that."""
    page.evaluate("""async () => {
        const painted = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        await painted();
        while (document.querySelector("[data-sheet][data-busy]")) await painted();
        await painted();
    }""")


def go(page, link):
    """Open another query as Forward would, without the time that loading takes."""
    address_of(page)  # a bar that lags may still show this very query, which would then count as no change
    page.evaluate("link => { history.pushState(null, '', '?' + link); dispatchEvent(new Event('popstate')) }", link)
    settle(page)


def plotted(page, tag):
    """A property of one of the charts' Bokeh models: the end of a range, or the columns of a layer."""
    return page.evaluate(
        """tag => {
            const model = [...Bokeh.documents[0].all_models].find((each) => each.tags.includes("chart:" + tag));
            return model.end ?? JSON.parse(JSON.stringify(model.data));
        }""",
        tag,
    )


def open_share(page):
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.locator("#share")).to_be_visible()


def open_picker(page):
    page.locator("[data-opens=picker]").first.click()
    expect(page.locator(".choices button").first).to_be_attached()
    settle(page)


def start_over(page):
    """Leave a shared page as it was at first."""
    page.evaluate("document.querySelector('dialog[open]')?.close()")
    page.locator(".masthead [data-press=reset]").click()
    settle(page)


def choose_files(page, files):
    """Give the file chooser some texts, by name."""
    given = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.locator("input[type=file]").set_input_files(given)


def drop_files(page, selector, files):
    """Drop some texts, by name, on an element."""
    page.locator(selector).first.evaluate(
        """(target, files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
            for (const type of ["dragover", "drop"]) {
                target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
            }
        }""",
        [[name, text] for name, text in files.items()],
    )


def paste(page, text):
    page.locator("[data-paste]").evaluate(
        """(box, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )


def results(page):
    """The lines that say how files and fetches went."""
    return page.locator(".tasks li:visible")


def expect_in_sight(part):
    """On screen, and under nothing."""
    expect(part).to_be_in_viewport(ratio=0.98)
    assert part.evaluate("""part => {
        const { left, width, top, height } = part.getBoundingClientRect();
        return [0.2, 0.75].every((y) => part.contains(document.elementFromPoint(left + width / 2, top + y * height)));
    }""")
