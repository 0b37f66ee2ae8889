// The picker: its search texts go with every message while it is open, and its chosen rows stay in view.
function showChosen(list) {
  const chosen = list.querySelector('[aria-pressed="true"]');
  if (!chosen || list.contains(list.getRootNode().activeElement)) return;
  list.scrollTop = chosen.offsetTop - (list.clientHeight - chosen.offsetHeight) / 2;
}

export function watchPicker(sheet) {
  const picker = sheet.root.querySelector("#picker");
  const [boxes, lists] = ["[data-search]", ".choices"].map((selector) => [...picker.querySelectorAll(selector)]);
  const search = () => {
    sheet.find = picker.open ? Object.fromEntries(boxes.map((box) => [box.dataset.search, box.value])) : null;
    sheet.ask();
  };
  const toggled = () => {
    for (const box of boxes) box.value = "";
    lists.forEach(showChosen);
    search();
  };
  new MutationObserver(toggled).observe(picker, { attributeFilter: ["open"] });
  const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ["aria-pressed"] };
  for (const list of lists) new MutationObserver(() => showChosen(list)).observe(list, changes);
  picker.addEventListener("input", ({ target }) => target.dataset.search && search());
}
