// The tree of nodes at the side. It is built here so that no page has to repeat it.
"use strict";

{
  const MOST_SIBLINGS = 200;
  const side = part(document, "#side", HTMLElement);
  const current = NODES.findIndex((node) => node.stem === PAGE.dataset.stem);

  /** @type {Map<number, number[]>} */
  const children = new Map();
  NODES.forEach(({ parent }, index) => {
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent)?.push(index);
  });

  /** @type {Set<number>} */
  const path = new Set();
  for (let index = current; index >= 0; index = NODES[index].parent) path.add(index);

  /** @param {number} index @returns {HTMLElement} */
  function branch(index) {
    const { name, stem, colour } = NODES[index];
    const link = make("a", { href: `${ROOT}pages/${stem}.html`, className: colour, title: name }, name);
    if (index === current) link.setAttribute("aria-current", "page");
    const item = make("li", {}, link);
    const count = children.get(index)?.length ?? 0;
    if (!count) return item;
    const toggle = make("button", { ariaLabel: `Contents of ${name}` });
    toggle.setAttribute("aria-expanded", "false");
    toggle.onclick = () => {
      if (flip(toggle, "aria-expanded")) item.append(list(index));
      else item.lastChild?.remove();
    };
    item.prepend(toggle);
    if (path.has(index) || NODES.length <= 40) toggle.click();
    return item;
  }

  /** @param {number[]} indices @returns {HTMLElement[]} One item that stands for them, if any. */
  function folded(indices) {
    const item = make("li", { className: "more" }, make("button", {}, `${indices.length} more`));
    item.onclick = () => item.replaceWith(...branches(indices));
    return indices.length ? [item] : [];
  }

  /** @param {number[]} indices @returns {HTMLElement[]} Those around the current page. */
  function branches(indices) {
    const first = Math.max(indices.findIndex((index) => path.has(index)) - MOST_SIBLINGS / 2, 0);
    const end = first + MOST_SIBLINGS;
    const shown = indices.slice(first, end).map(branch);
    return [...folded(indices.slice(0, first)), ...shown, ...folded(indices.slice(end))];
  }

  /** @param {number} parent @returns {HTMLElement} */
  function list(parent) {
    return make("ul", {}, ...branches(children.get(parent) ?? []));
  }

  part(side, ".tree", HTMLElement).append(list(-1));
  for (const link of part(side, ".pages", HTMLElement).querySelectorAll("a"))
    if (link.pathname === location.pathname.replace(/\/$/, "/index.html"))
      link.setAttribute("aria-current", "page");
  const here = side.querySelector("[aria-current]");
  if (here) side.scrollTop = here.getBoundingClientRect().top - innerHeight / 2;

  const menu = part(document, ".menu", HTMLElement);
  menu.onclick = () => side.classList.toggle("open", flip(menu, "aria-expanded"));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && side.classList.contains("open")) menu.click();
  });
}
