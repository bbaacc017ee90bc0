// What the other scripts share, and the choice of light or dark. It runs before the page is drawn.
// These are plain scripts because a page on a disk may not load modules.
"use strict";

const PAGE = document.documentElement;
const ROOT = PAGE.dataset.root ?? "";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children Strings stay text.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * An element that the templates guarantee.
 * @template {Element} Type
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => Type} type
 * @returns {Type}
 */
function part(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${selector}`);
}

/**
 * @param {string} path From the top of the report.
 * @returns {Promise<HTMLScriptElement>}
 */
function loadScript(path) {
  return new Promise((resolve, reject) => {
    const script = make("script", { src: ROOT + path });
    script.onload = () => resolve(script);
    script.onerror = () => reject(new Error(`${path} is missing`));
    document.head.append(script);
  });
}

/** @param {string} base64 @returns {Uint8Array<ArrayBuffer>} */
function fromBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {number} value @param {number} digits @returns {string} */
function hex(value, digits) {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

/** @param {number} value @param {number} low @param {number} high @returns {number} */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {Element} button @param {string} state @returns {boolean} The new state. */
function flip(button, state) {
  const on = button.getAttribute(state) !== "true";
  button.setAttribute(state, String(on));
  return on;
}

/** @param {string} [theme] Without it, the one that was chosen last. */
function useTheme(theme) {
  if (theme) PAGE.dataset.theme = theme;
  try {
    if (theme) localStorage.setItem("bunkai-theme", theme);
    else PAGE.dataset.theme = localStorage.getItem("bunkai-theme") ?? "";
  } catch {
    // Where storage is forbidden, the choice lasts for this page.
  }
}

PAGE.classList.add("has-scripts");
useTheme();
addEventListener("DOMContentLoaded", () => {
  part(document, ".theme", HTMLElement).onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    useTheme((PAGE.dataset.theme || system) === "dark" ? "light" : "dark");
  };
});
