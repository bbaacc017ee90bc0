// Search as you type. The index is loaded when the box is first used.
"use strict";

{
  /** @typedef {{type: string, text: string, folded: string, where: string, href: string}} Item */

  const MOST_SHOWN = 60;
  const TYPES = ["address", "name", "file", "comment", "text", "translation"];
  const input = part(document, ".search input", HTMLInputElement);
  const results = part(document, "#results", HTMLElement);
  /** @type {Promise<Item[]> | undefined} */
  let index;
  let chosen = 0;

  /** @param {string} text @returns {string} With full-width and capital letters made plain. */
  const fold = (text) => text.normalize("NFKC").toLowerCase();

  /** @param {number} node @returns {string} */
  function pathOf(node) {
    const { name, parent } = NODES[node];
    return parent < 0 ? name : `${pathOf(parent)}/${name}`;
  }

  /** @returns {Promise<Item[]>} */
  async function loadIndex() {
    await loadScript("assets/entries.js");
    return NODES.flatMap(({ name, stem }, node) => {
      const where = pathOf(node);
      return [["file", name, ".html"], ...ENTRIES[node]].map(([type, text, place]) => {
        return { type, text, folded: fold(text), where, href: `${ROOT}pages/${stem}${place}` };
      });
    });
  }

  /** @param {string} query @returns {Item[]} A way to that address on this page, if it is one. */
  function addressIn(query) {
    const digits = /^(?:0x|\$)([0-9a-f]{1,8})$|^([0-9][0-9a-f]{0,7})h$|^([0-9a-f]{4,8})$/.exec(query);
    if (!digits || !document.querySelector(".listing")) return [];
    const address = hex(parseInt(digits[1] ?? digits[2] ?? digits[3], 16), 4);
    return [{ type: "address", text: `0x${address}`, folded: query, where: "this page", href: `#x${address}` }];
  }

  /**
   * Whole matches come first, then beginnings, then the rest; each of those by type.
   * @param {Item[]} items @param {string} query @returns {Item[]}
   */
  function search(items, query) {
    const words = query.split(/\s+/);
    /** @type {Item[][]} */
    const ranks = Array.from({ length: 3 * TYPES.length }, () => []);
    for (const item of items) {
      if (!words.every((word) => item.folded.includes(word))) continue;
      const fit = item.folded === query ? 0 : item.folded.startsWith(query) ? 1 : 2;
      ranks[fit * TYPES.length + TYPES.indexOf(item.type)].push(item);
    }
    return ranks.flat();
  }

  /** @param {Item} item @param {string} query @returns {(Node | string)[]} */
  function marked({ text, folded }, query) {
    const word = query.split(/\s+/)[0];
    const at = folded.length === text.length ? folded.indexOf(word) : -1;
    if (at < 0) return [text];
    const before = at > 30 ? `…${text.slice(at - 24, at)}` : text.slice(0, at);
    return [before, make("mark", {}, text.slice(at, at + word.length)), text.slice(at + word.length)];
  }

  /** @param {Item} item @param {number} number @param {string} query @returns {HTMLElement} */
  function row(item, number, query) {
    const link = make("a", { href: item.href, id: `result${number}`, tabIndex: -1 },
      make("small", {}, item.type),
      make("span", { className: item.type }, ...marked(item, query)),
      make("small", {}, item.where));
    link.setAttribute("role", "option");
    return link;
  }

  /** @param {number} number */
  function choose(number) {
    const links = results.querySelectorAll("a");
    chosen = (number + links.length) % links.length;
    links.forEach((link, i) => link.setAttribute("aria-selected", String(i === chosen)));
    links[chosen]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", links[chosen]?.id ?? "");
  }

  /** @param {boolean} open */
  function show(open) {
    results.hidden = !open;
    input.setAttribute("aria-expanded", String(open));
  }

  async function update() {
    const items = await (index ??= loadIndex());
    const query = fold(input.value).trim();
    if (!query) return show(false);
    const found = [...addressIn(query), ...search(items, query)];
    const rest = found.length - MOST_SHOWN;
    results.replaceChildren(...found.slice(0, MOST_SHOWN).map((item, i) => row(item, i, query)));
    if (rest > 0 || !found.length)
      results.append(make("p", {}, rest > 0 ? `and ${rest} more` : "Nothing found"));
    show(document.activeElement === input);
    choose(0);
  }

  input.oninput = input.onfocus = update;
  input.onblur = () => show(false);
  input.onkeydown = async (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter" && input.value.trim()) {
      await index;
      results.querySelectorAll("a")[chosen]?.click();
    } else if (event.key === "Escape") {
      input.blur();
    }
  };
  results.onmousedown = (event) => event.preventDefault();
  results.onclick = () => input.blur();
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === input) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}
