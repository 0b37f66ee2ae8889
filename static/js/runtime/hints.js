// What a page does for its link before the first answer. These are hints: the first readout replaces them.
import { files, parsed } from "./site.js";

const html = document.documentElement;

/** Whichever of early.js and boot.js arrives first calls this. */
export function applyHints() {
  if ("scripted" in html.dataset) return;
  const { search } = location;
  html.dataset.scripted = "";
  if (search) html.dataset.waiting = "";
  if (/[?&;]embed(=(1|true|yes|on)\b|&|$)/i.test(search)) html.dataset.embed = "";
  html.dataset.theme = /\btheme=(light|dark)/i.exec(search)?.[1].toLowerCase() ?? "";
  if (/[?&;](model|device|workload|hosted)=/i.test(search) && !/seal(:|%3A)/i.test(search)) preloadCatalog();
  if (search) parsed.then(keepLinkInTabs);
  document.addEventListener("input", ({ target }) => target.toggleAttribute("data-touched", true));
  holdClicks();
}

/** The page's own request for the catalog, if its first answer is expected to need it. */
export const catalogPreload = () => document.querySelector("link[data-catalog]");

function preloadCatalog() {
  if (catalogPreload()) return;
  const link = Object.assign(document.createElement("link"), { rel: "preload", as: "fetch", crossOrigin: "" });
  link.dataset.catalog = "";
  link.href = files["catalog.json"].url;
  document.head.append(link);
}

function keepLinkInTabs() {
  for (const tab of document.querySelectorAll('a[data-tag^="nav:"]')) tab.search = location.search;
}

/** Until there is a sheet, keeps clicks to make them again. */
function holdClicks() {
  const holding = new AbortController();
  const listen = (type, listener) => document.addEventListener(type, listener, { signal: holding.signal });
  const clicked = new Set();
  listen("click", (event) => {
    const hasEdits = document.querySelector("[data-touched]"); // which a tab's address does not hold yet
    const target = event.target.closest(hasEdits ? 'button, a[data-tag^="nav:"]' : "button");
    if (!target) return;
    event.preventDefault();
    clicked.add(target);
  });
  listen("turntax:sheet", () => {
    holding.abort();
    for (const target of clicked) target.click();
  });
}
