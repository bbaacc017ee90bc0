// Resting on a name in a listing shows the lines that it leads to.
"use strict";

{
  const ROWS = 9;
  const DELAY_MS = 350;
  const card = make("div", { className: "listing preview", ariaHidden: "true" });
  let timer = 0;

  /** @param {Element} first @returns {Element[]} The comments above it, itself and what follows. */
  function rowsAround(first) {
    const rows = [first];
    for (let row = first.previousElementSibling; row?.tagName === "P"; row = row.previousElementSibling)
      rows.unshift(row);
    const most = first.classList.contains("constant") ? 0 : rows.length + ROWS;
    for (let row = first.nextElementSibling; row && row.tagName !== "HR"; row = row.nextElementSibling)
      if (rows.length < most) rows.push(row);
    return rows;
  }

  /** @param {HTMLAnchorElement} link */
  function show(link) {
    const target = findRow(link.hash.slice(1));
    if (!target || target.contains(link)) return;
    card.replaceChildren(...rowsAround(target).map((row) => row.cloneNode(true)));
    for (const row of card.children) row.removeAttribute("id");
    document.body.append(card);
    const from = link.getBoundingClientRect();
    const fitsBelow = from.bottom + card.offsetHeight + 16 < innerHeight;
    card.style.top = `${fitsBelow ? from.bottom + 6 : Math.max(from.top - card.offsetHeight - 6, 0)}px`;
    card.style.left = `${clamp(from.left - 40, 0, PAGE.clientWidth - card.offsetWidth - 8)}px`;
  }

  function hide() {
    clearTimeout(timer);
    card.remove();
  }

  /** @param {Event} event */
  function consider({ target }) {
    hide();
    if (target instanceof HTMLAnchorElement && target.matches(".listing a[href^='#']"))
      timer = setTimeout(() => show(target), DELAY_MS);
  }

  for (const name of ["pointerover", "focusin"]) addEventListener(name, consider);
  for (const name of ["click", "keydown"]) addEventListener(name, hide);
  addEventListener("scroll", () => card.remove());
}
