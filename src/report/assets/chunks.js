// Long pages: chunks of rows wait as text in <noscript> until they are needed, and a link to an
// address that has no row leads to the row before it.
"use strict";

/** @type {Set<Element>} */
const waitingChunks = new Set(document.querySelectorAll(".chunk > noscript"));

/** @param {Element} waiting */
function fillChunk(waiting) {
  if (waitingChunks.delete(waiting)) waiting.outerHTML = waiting.textContent ?? "";
}

/** @param {string} id @returns {HTMLElement | null} */
function findRow(id) {
  if (!document.getElementById(id)) {
    const holder = [...waitingChunks].find((chunk) => chunk.textContent?.includes(` id="${id}"`));
    if (holder) fillChunk(holder);
  }
  return document.getElementById(id);
}

{
  /** More would take gigabytes of memory. */
  const MOST_FILLED_UNASKED = 800;

  /** @param {number} address @returns {HTMLElement | null} */
  function rowBefore(address) {
    const ids = [...document.querySelectorAll("main [id^=x]")].map((row) => row.id);
    for (const chunk of waitingChunks)
      for (const [, id] of (chunk.textContent ?? "").matchAll(/ id="(x\w+)"/g)) ids.push(id);
    const earlier = ids.map((id) => parseInt(id.slice(1), 16)).filter((at) => at <= address);
    return earlier.length ? findRow(`x${hex(earlier.reduce((a, b) => Math.max(a, b)), 4)}`) : null;
  }

  /** The browser scrolls to a row that it has, and back again; this does so for the others. */
  function reveal() {
    const id = location.hash.slice(1);
    const present = id && document.getElementById(id);
    const isAddress = /^x[0-9A-F]+$/.test(id);
    const row = id && (findRow(id) ?? (isAddress && rowBefore(parseInt(id.slice(1), 16))));
    document.querySelector(".target")?.classList.remove("target");
    if (!row) return;
    (row.closest("tr") ?? row).classList.add("target");
    const folded = row.closest("details:not([open])");
    folded?.setAttribute("open", "");
    if (!present || folded) row.scrollIntoView();
  }

  /** In the end all are filled, so that the browser's own search finds everything. */
  function fillTheRest() {
    const [next] = waitingChunks;
    if (!next) return;
    fillChunk(next);
    setTimeout(fillTheRest, 8);
  }

  const watcher = new IntersectionObserver((changes) => {
    for (const { isIntersecting, target } of changes)
      if (isIntersecting && target.firstElementChild) fillChunk(target.firstElementChild);
  }, { rootMargin: "150% 0px" });
  for (const { parentElement } of waitingChunks) if (parentElement) watcher.observe(parentElement);

  reveal();
  addEventListener("hashchange", reveal);
  addEventListener("beforeprint", () => waitingChunks.forEach(fillChunk));
  if (waitingChunks.size <= MOST_FILLED_UNASKED) setTimeout(fillTheRest, 1000);
}
