// Keeps a page fresh while any of its elements has data-refresh-seconds. The page is changed in place,
// so the focus, scroll positions, open details and what was typed all stay.
"use strict";

const PATIENCE_SECONDS = 10;

// Two nodes stand for the same thing if their keys are equal. A row that may move needs an id or a data-key.
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const name = node.getAttribute("id") ?? node.dataset.key ?? node.getAttribute("href") ?? node.getAttribute("name");
  return `${node.nodeName} ${name ?? node.classList[0]}`;
}

function updateAttributes(shown, fresh) {
  const names = new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()]);
  if (shown.matches("details")) names.delete("open");
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (value === null) shown.removeAttribute(name);
    else if (value !== shown.getAttribute(name)) shown.setAttribute(name, value);
  }
}

function updateChildren(shown, fresh) {
  const unused = new Map();
  for (const child of shown.childNodes) {
    const key = keyOf(child);
    if (!unused.has(key)) unused.set(key, []);
    unused.get(key).push(child);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const kept = unused.get(keyOf(child))?.shift();
    if (kept) update(kept, child);
    return kept ?? child;
  });
  [...unused.values()].flat().forEach((child) => child.remove());
  // Moving an element would close its popover and reset its scrolling, so text gives way to it.
  let next = shown.firstChild;
  for (const child of wanted) {
    while (next && next !== child && next.nodeType !== Node.ELEMENT_NODE) {
      const text = next;
      next = next.nextSibling;
      text.remove();
    }
    if (child === next) next = next.nextSibling;
    else shown.insertBefore(child, next);
  }
}

function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
  } else if (!shown.matches("[data-set-by-script]")) {
    updateAttributes(shown, fresh);
    updateChildren(shown, fresh);
  }
}

function showPage(fresh) {
  const focused = document.activeElement;
  enhance(fresh);
  document.title = fresh.title;
  update(document.body, fresh.body);
  // An element loses the focus when its row moves.
  if (document.activeElement !== focused) focused?.focus({ preventScroll: true });
}

// Returns null if the server does not answer, or if a proxy answers in its place.
async function freshPage() {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), 1000 * PATIENCE_SECONDS);
  try {
    const response = await fetch(location.href, { headers: { Accept: "text/html" }, signal: request.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return response.status < 500 && page.querySelector(".masthead") ? page : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

async function keepFresh() {
  let seconds;
  while ((seconds = document.querySelector("[data-refresh-seconds]")?.dataset.refreshSeconds)) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    if (document.hidden) continue;
    const fresh = await freshPage();
    const notice = document.getElementById("server-gone");
    const words = fresh ? "" : "The server is not answering, so this page may be out of date. Trying again…";
    if (notice.textContent !== words) notice.textContent = words;
    if (fresh) showPage(fresh);
  }
}

keepFresh();
