// Turns what the reader does into messages, one in flight at a time, and draws the answers.
import { Address } from "./address.js";
import { drawRegions } from "./draw.js";
import { watchFiles } from "./files.js";
import { openLinksApart, reportHeight } from "./frame.js";
import { watchInputs } from "./inputs.js";
import { Journal } from "./journal.js";
import { SharePanel } from "./sharing.js";
import { watchPicker } from "./picker.js";
import { watchResults } from "./results.js";
import { Tasks } from "./tasks.js";
import { Viewport } from "./viewport.js";
import { download, watchButtons } from "./buttons.js";

// How long the full question waits: for a slider to rest after a `brief` one, and for a `hasty` answer to be painted.
const REST_MS = 120;
const PAINT_MS = 30;

const isPartial = (question) => question?.brief || question?.hasty;

export class Sheet {
  find = null; // the picker's search texts, while it is open
  embedded = false;
  authored = null; // an embed's link as its author set it
  #edits = []; // waiting edits, in order; the steps of a drag merge
  #steps = []; // waiting steps of tasks, which only the full engine can take
  #journal = new Journal();
  #rewritten = null; // a question that takes the place of all before it
  #flight = null;
  #last = null;
  #again = false;
  #request = null;
  #moving = false;
  #pending = false;
  #count = 0;
  #engine = "static";
  #waiters = [];
  #awaitsCatalog = false;
  #recorded; // the edits that the history has seen, which may be asked again
  #rest;

  // `host` carries the theme and mode. A guest in a notebook does not own the page's address or title.
  constructor(root, { link, send, need = () => {}, retry = () => {}, catalog, host = document.documentElement, ownsPage = true }) {
    Object.assign(this, { root, link, send, need, retry, catalog, host, ownsPage });
    this.address = this.ownsPage ? new Address((opened) => this.open(opened)) : null;
    this.viewport = new Viewport(root, () => this.ask());
    this.tasks = new Tasks(this);
    this.sharePanel = ownsPage ? new SharePanel(this) : null;
    // Of what was done before this script arrived, files count first, so that typed values stand.
    for (const watch of [watchFiles, watchInputs, watchButtons, watchPicker, watchResults]) watch(this);
  }

  edit(key, text, moving = false) {
    if (key === "reset") this.#cancelTasks();
    if (this.#moving && this.#edits.at(-1)?.[0] === key) this.#edits.pop();
    this.#edits.push([key, text]);
    this.#journal.note([key, text], this.#moving);
    this.#moving = moving;
    this.#pump();
  }

  // Another link in place of this one. An answer that is still on its way is for the old link, and is dropped.
  open(link) {
    this.#cancelTasks();
    this.link = link;
    this.authored = this.#last = null;
    this.#edits = [];
    if (this.#count) this.#askAfresh();
  }

  // The current question again, with any request that either engine can answer, such as an image.
  ask(request) {
    this.#request = { ...this.#request, ...request };
    this.#again = true;
    this.#pump();
  }

  // A task's place among the reader's actions. Tasks wait for the full engine; edits do not wait for them.
  reserve() {
    const { link, edits } = this.#rewritten ?? (this.#flight ? this.#last : null) ?? { link: this.link, edits: [] };
    const place = this.#journal.reserve({ link, edits: [...edits, ...this.#edits] });
    this.need();
    this.ask(); // so that the page says what waits
    return place;
  }

  // Resolves with what the task needs next.
  step(place, task, bytes) {
    if (!this.#journal.holds(place)) return Promise.resolve({});
    return new Promise((resolve) => {
      this.#steps.push({ place, task, bytes, resolve });
      this.#pump();
    });
  }

  settle(place, edits) {
    const question = this.#journal.settle(place, edits);
    if (question) [this.#rewritten, this.#edits] = [question, []];
    this.#pump();
  }

  // Gives up a task's place, and any step of it that waits.
  abandon(place) {
    this.#journal.settle(place, []);
    const index = this.#steps.findIndex((step) => step.place === place);
    if (index >= 0) this.#steps.splice(index, 1)[0].resolve({});
  }

  // Resolves once every edit so far is answered in full and, if asked, once the headline's results are in too.
  settled(solved = false) {
    if (solved && this.#pending) this.need();
    return new Promise((resolve) => {
      this.#waiters.push({ solved, resolve });
      this.#release();
    });
  }

  get hasEdits() {
    return this.#edits.length > 0;
  }

  get busy() {
    return Boolean(!this.#last || this.#flight || this.#edits.length || this.#rewritten || isPartial(this.#last));
  }

  // A new engine's first message: the same question again, so that its answer is the one on screen.
  replay() {
    this.tasks.loseStarted();
    this.#askAfresh();
  }

  draw({ status, regions }) {
    if (status.download) download(status.download); // asked for, so due even if a newer question is out
    if (this.#flight && status.id !== this.#flight.id) return;
    if (status.needs_catalog) this.#supplyCatalog();
    const flight = this.#flight;
    if (status.needs_catalog && status.link === undefined) {
      if (flight) flight.stalled = true; // the question stays open until then
      return;
    }
    this.#flight = null;
    if (status.link !== undefined) this.#adopt(status, flight);
    else if (flight) this.#last = { link: this.link, edits: [] }; // it failed, so it is not asked again
    const newer = new Map(this.#edits);
    flight?.resolve?.(status.progress ?? {});
    this.#pump(); // first, so that the engine works while the page draws
    drawRegions(this.root, regions, newer);
    if (this.embedded) openLinksApart(this.root);
    this.root.toggleAttribute("data-busy", this.busy);
    if (this.#flight) return;
    this.sharePanel?.draw();
    clearTimeout(this.#rest);
    if (isPartial(this.#last)) this.#rest = setTimeout(() => this.ask(), this.#last.brief ? REST_MS : PAINT_MS);
    this.#release();
  }

  reveal(selector) {
    if (this.embedded) return; // it would scroll the host page too
    const behavior = matchMedia("(prefers-reduced-motion)").matches ? "auto" : "smooth";
    this.root.querySelector(selector).scrollIntoView({ behavior, block: "center" });
  }

  setEngine(name) {
    this.#engine = this.host.dataset.engine = name;
    queueMicrotask(() => this.#pump());
  }

  async #supplyCatalog() {
    if (this.#awaitsCatalog) return;
    this.#awaitsCatalog = true;
    const catalog = await this.catalog();
    this.#awaitsCatalog = false;
    this.ask({ catalog });
    if (this.#flight?.stalled) this.#askAfresh();
  }

  // Asks without waiting for the answer that is due.
  #askAfresh() {
    this.#flight?.resolve?.({});
    this.#request = { ...this.#flight?.request, ...this.#request };
    this.#post(this.#question());
  }

  #cancelTasks() {
    this.tasks.cancel();
    this.#rewritten = null;
  }

  #release() {
    const isDue = ({ solved }) => !this.busy && !(solved && this.#pending);
    const due = this.#waiters.filter(isDue);
    this.#waiters = this.#waiters.filter((waiter) => !isDue(waiter));
    for (const { resolve } of due) resolve();
  }

  #adopt(status, flight) {
    // The link can change without a question from here: a parameter that was set in Python.
    if (status.link !== this.link && this.#count && !flight) this.#last = { link: status.link, edits: [] };
    this.link = status.link;
    this.#pending = status.pending;
    this.host.toggleAttribute("data-embed", status.embed);
    this.host.dataset.theme = status.theme;
    delete this.host.dataset.waiting;
    if (status.embed) this.authored ??= status.link;
    if (status.embed && !this.embedded) this.#embed();
    if (!this.ownsPage) return;
    document.title = status.title;
    if (!flight?.changes || status.embed) return;
    this.address.show(status.link, status.undoable && flight.edits !== this.#recorded);
    this.#recorded = flight.edits;
  }

  #embed() {
    this.embedded = true;
    for (const terms of this.root.querySelectorAll("details")) terms.open = true; // they may hold an offered input
    if (this.ownsPage) reportHeight(this.root);
  }

  #question() {
    return { link: this.#last?.link ?? this.link, edits: this.#last?.edits ?? [] };
  }

  #pump() {
    if (this.#flight || !this.#count) return;
    const rewritten = this.#rewritten;
    this.#rewritten = null;
    if (rewritten) this.#post(rewritten);
    else if (this.#edits.length) this.#post({ link: this.link, edits: this.#edits.splice(0), brief: this.#moving });
    else if (this.#steps.length && this.#engine === "pyodide") this.#post(this.#question(), this.#steps.shift());
    else if (this.#again) this.#post(this.#question());
  }

  #post(question, { task, bytes, resolve } = {}) {
    const { edits, brief } = question;
    // The preview is slow, so a link's first figures and a pick's do not wait for the advice on them.
    const isAwaited = "waiting" in this.host.dataset || (this.find && edits.length && edits !== this.#last?.edits);
    this.#last = isAwaited && this.#engine !== "pyodide" ? { ...question, hasty: true } : question;
    this.#again = false;
    this.#flight = { id: ++this.#count, resolve, edits, request: this.#request, changes: !brief && edits.length > 0 };
    if (task) this.tasks.noteStarted(task.id);
    this.root.toggleAttribute("data-busy", true);
    this.send({
      ...this.#last,
      ...this.#request,
      ...this.viewport.facts,
      ...(task && { task }),
      ...(bytes && { bytes }),
      ...(this.find && { find: this.find }),
      ...(this.authored && { authored: this.authored }),
      sharing: Boolean(this.sharePanel?.open),
      id: this.#count,
      page: this.root.dataset.sheet,
      address: new URL(".", location.href).href,
      batch: this.tasks.batch,
      waiting: this.tasks.unanswered(this.#engine === "pyodide"),
    });
    this.#request = null;
  }
}
