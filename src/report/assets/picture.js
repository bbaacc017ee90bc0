// Pictures: zooming and dragging, the cell under the pointer, and other palettes.
"use strict";

/**
 * @typedef {object} Grid
 * @property {number} width
 * @property {number} height
 * @property {number} count
 * @property {number} first
 * @property {string} noun
 * @property {string[]} [names] What cells hold, if that is not their own number.
 * @property {number[]} [picks] For each cell, one of `names`.
 *
 * @typedef {object} Palettes
 * @property {string} pens Deflated, in base64: a byte for each pixel.
 * @property {number} size
 * @property {string} colours RGBA, in base64.
 */

const ZOOMS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];

class Picture {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    /** @type {{grid?: Grid, palettes?: Palettes}} */
    const view = JSON.parse(figure.dataset.view ?? "{}");
    this.figure = figure;
    this.viewport = part(figure, ".viewport", HTMLElement);
    this.stage = part(figure, ".stage", HTMLElement);
    this.image = part(figure, "img", HTMLImageElement);
    /** @type {HTMLImageElement | HTMLCanvasElement} */
    this.shown = this.image;
    this.width = Number(this.image.getAttribute("width"));
    this.height = Number(this.image.getAttribute("height"));
    this.grid = view.grid;
    this.scale = 1;
    this.cell = 0;
    if (view.grid) this.offerCells(view.grid);
    if (view.palettes) this.offerPalettes(view.palettes);
    this.offerZoom();
    this.offerDragging();
    this.viewport.onkeydown = (event) => this.press(event);
    this.zoom(this.fitting(Infinity, 4));
  }

  /** @param {number} height @param {number} most @returns {number} The largest zoom that fits. */
  fitting(height, most) {
    const room = Math.min((this.viewport.clientWidth - 32) / this.width, height / this.height, most);
    return ZOOMS.filter((zoom) => zoom <= room).pop() ?? ZOOMS[0];
  }

  /** @param {number} scale @param {{clientX: number, clientY: number}} [fixed] What stays put. */
  zoom(scale, fixed) {
    const before = this.stage.getBoundingClientRect();
    const ratio = scale / this.scale;
    this.scale = scale;
    this.stage.style.setProperty("--pixel", `${scale}px`);
    this.stage.style.width = `${this.width * scale}px`;
    this.stage.classList.toggle("reduced", scale < 1);
    part(this.figure, ".zoom", HTMLElement).textContent = scale < 1 ? `1/${1 / scale}` : `${scale}×`;
    if (!fixed) return;
    const after = this.stage.getBoundingClientRect();
    this.viewport.scrollBy(after.left + (fixed.clientX - before.left) * ratio - fixed.clientX,
                           after.top + (fixed.clientY - before.top) * ratio - fixed.clientY);
  }

  /** @param {number} steps @param {{clientX: number, clientY: number}} [fixed] */
  zoomBy(steps, fixed) {
    const { left, top, width, height } = this.viewport.getBoundingClientRect();
    const scale = ZOOMS[clamp(ZOOMS.indexOf(this.scale) + steps, 0, ZOOMS.length - 1)];
    this.zoom(scale, fixed ?? { clientX: left + width / 2, clientY: top + height / 2 });
  }

  offerZoom() {
    part(this.figure, ".in", HTMLElement).onclick = () => this.zoomBy(1);
    part(this.figure, ".out", HTMLElement).onclick = () => this.zoomBy(-1);
    part(this.figure, ".fit", HTMLElement).onclick = () =>
      this.zoom(this.fitting(parseFloat(getComputedStyle(this.viewport).maxHeight) - 32, 32));
    let turned = 0;
    this.viewport.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      // A touchpad's pinch comes in many small turns.
      turned += event.deltaY;
      if (Math.abs(turned) < 30) return;
      this.zoomBy(-Math.sign(turned), event);
      turned = 0;
    }, { passive: false });
  }

  offerDragging() {
    this.image.draggable = false;
    this.viewport.onpointermove = (event) => {
      if (event.pointerType === "mouse" && event.buttons === 1)
        this.viewport.scrollBy(-event.movementX, -event.movementY);
    };
  }

  /** @param {Grid} grid @returns {number} */
  across(grid) {
    return Math.floor(this.width / grid.width);
  }

  /** @param {Grid} grid */
  offerCells(grid) {
    const lines = part(this.figure, ".lines", HTMLElement);
    lines.hidden = part(this.figure, "figcaption", HTMLElement).hidden = false;
    lines.onclick = () => this.stage.classList.toggle("ruled", flip(lines, "aria-pressed"));
    this.stage.style.setProperty("--cell-width", String(grid.width));
    this.stage.style.setProperty("--cell-height", String(grid.height));
    this.stage.onpointermove = this.stage.onpointerdown = (event) => {
      const { left, top } = this.stage.getBoundingClientRect();
      const column = Math.floor((event.clientX - left) / this.scale / grid.width);
      const row = Math.floor((event.clientY - top) / this.scale / grid.height);
      if (column >= 0 && column < this.across(grid)) this.select(row * this.across(grid) + column);
    };
    addEventListener("hashchange", () => this.followLink());
    addEventListener("load", () => this.followLink());
  }

  followLink() {
    const number = /^#cell(\d+)$/.exec(location.hash)?.[1];
    this.select(number ? Number(number) : this.cell, Boolean(number));
  }

  /** @param {number} cell @param {boolean} [reveal] Whether to scroll to it. */
  select(cell, reveal = false) {
    const { grid } = this;
    if (!grid || cell < 0 || cell >= grid.count) return;
    this.cell = cell;
    const column = cell % this.across(grid), row = Math.floor(cell / this.across(grid));
    const cursor = part(this.stage, ".cursor", HTMLElement);
    cursor.hidden = false;
    cursor.style.setProperty("--column", String(column));
    cursor.style.setProperty("--row", String(row));
    if (reveal) cursor.scrollIntoView({ block: "nearest", inline: "nearest" });

    const number = grid.first + cell;
    const name = grid.names?.[grid.picks?.[cell] ?? 0] ?? `${grid.noun} ${number} (0x${hex(number, 2)})`;
    const [title, ...details] = name.split(", ");
    part(this.figure, ".cell", HTMLElement).replaceChildren(make("strong", {}, title),
      ...[...details, `column ${column}, row ${row}`].map((detail) => make("span", {}, detail)));

    const lens = part(this.figure, ".lens", HTMLCanvasElement);
    Object.assign(lens, { width: grid.width, height: grid.height });
    lens.getContext("2d")?.drawImage(this.shown, -column * grid.width, -row * grid.height);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const across = this.grid ? this.across(this.grid) : 0;
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
    const steps = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(steps || (move && across))) return;
    event.preventDefault();
    if (steps) this.zoomBy(steps);
    this.select(this.cell + (move ?? 0), true);
  }

  /** @param {Palettes} palettes */
  offerPalettes({ pens, size, colours }) {
    const all = new Uint32Array(fromBase64(colours).buffer);
    const choice = part(this.figure, "select", HTMLSelectElement);
    for (let i = 0; i < all.length / size; i++) choice.add(new Option(`${i} (0x${hex(i, 2)})`, String(i)));
    part(this.figure, ".palette", HTMLElement).hidden = false;
    const stream = new Blob([fromBase64(pens)]).stream().pipeThrough(new DecompressionStream("deflate"));
    const inflated = new Response(stream).arrayBuffer();
    choice.onchange = async () => {
      const pixels = new Uint8Array(await inflated);
      const first = Number(choice.value) * size;
      const palette = first < 0 ? new Uint32Array() : all.slice(first, first + size);
      const next = first < 0 ? this.image : this.paint(pixels, palette);
      this.shown.replaceWith(next);
      this.shown = next;
      this.showSwatches(new Uint8Array(palette.buffer));
      this.select(this.cell);
    };
  }

  /** @param {Uint8Array} pens @param {Uint32Array} palette @returns {HTMLCanvasElement} */
  paint(pens, palette) {
    const data = new ImageData(this.width, this.height);
    const pixels = new Uint32Array(data.data.buffer);
    for (let i = 0; i < pens.length; i++) pixels[i] = palette[pens[i]];
    const canvas = make("canvas", { width: this.width, height: this.height });
    canvas.getContext("2d")?.putImageData(data, 0, 0);
    return canvas;
  }

  /** @param {Uint8Array} rgba */
  showSwatches(rgba) {
    const swatches = Array.from({ length: rgba.length / 4 }, (_, pen) => {
      const colour = `#${[...rgba.subarray(4 * pen, 4 * pen + 4)].map((byte) => hex(byte, 2)).join("")}`;
      const swatch = make("i", { title: `pen ${pen}: ${rgba[4 * pen + 3] ? colour.slice(0, 7) : "clear"}` });
      swatch.style.background = colour;
      return swatch;
    });
    part(this.figure, ".swatches", HTMLElement).replaceChildren(...swatches);
  }
}

for (const figure of document.querySelectorAll("figure"))
  if (figure.matches(".picture")) new Picture(figure);
