// A refusal or a file's result stands beside its control, which may be off screen. It is brought into view,
// unless the reader has turned to something else since they asked.
const PLACES = '[data-tag^="tasks:"], [data-tag^="notices:"]';
const ASKING = ["change", "drop", "paste", "submit", "click"];
const NOT_ASKING = "[data-slider], [data-opens], [data-closes]";
const TURNING_AWAY = ["pointerdown", "keydown", "wheel"];

export function watchResults(sheet) {
  let awaited = false;
  for (const type of ASKING) sheet.root.addEventListener(type, ({ target }) => (awaited = !target.closest(NOT_ASKING)));
  for (const type of TURNING_AWAY) sheet.root.addEventListener(type, () => (awaited = false), { passive: true });
  for (const place of sheet.root.querySelectorAll(PLACES)) {
    // An embed would scroll its host page too.
    const show = () => awaited && place.textContent && !sheet.embedded && place.scrollIntoView({ block: "nearest" });
    new MutationObserver(show).observe(place, { subtree: true, childList: true, characterData: true });
  }
}
