// What scripts add to any page, live or static. Every page but the replay works without them.
"use strict";

// The column that a reader chose for each table, by the table's id.
const chosenOrders = new Map();
// A page's own script adds here what it must do to each fresh copy of the page.
const enhancers = [];

function addLocalTime(time) {
  const moment = new Date(time.dateTime);
  if (!moment.getTimezoneOffset()) return; // The page gives UTC already.
  const shifted = new Date(moment - 60_000 * moment.getTimezoneOffset());
  const [day, clock] = shifted.toISOString().split("T");
  const isSameDay = moment.toISOString().startsWith(day);
  const shown = `${isSameDay ? "" : `${day} `}${clock.slice(0, 5)}`;
  if (time.textContent.includes(`(${shown} `)) return; // The host's zone is the reader's.
  const local = document.createElement("span");
  local.className = "local-time";
  local.textContent = ` (${shown} your time)`;
  time.append(local);
}

function sortRows(table, { column, order }) {
  const valueOf = (row) => row.cells[column].dataset.value;
  const byValue = (one, other) => one - other || one.localeCompare(other, undefined, { numeric: true });
  const sign = order === "ascending" ? 1 : -1;
  const rows = [...table.tBodies[0].rows].sort(
    (one, other) => sign * byValue(valueOf(one), valueOf(other)) || byValue(one.dataset.key, other.dataset.key),
  );
  table.tBodies[0].replaceChildren(...rows);
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  table.tHead.rows[0].cells[column].setAttribute("aria-sort", order);
}

// This is also done to each fresh copy of a live page, before it is shown.
function enhance(page) {
  page.querySelectorAll("time[datetime]").forEach(addLocalTime);
  for (const table of page.querySelectorAll("table[id]")) {
    if (chosenOrders.has(table.id)) sortRows(table, chosenOrders.get(table.id));
  }
  // Behind a proxy, only the browser knows the address by which the site is reached.
  for (const place of page.querySelectorAll(".this-address")) {
    place.textContent = place.dataset.page ? new URL(place.dataset.page, location.href).href : location.origin + location.pathname;
  }
  enhancers.forEach((enhancer) => enhancer(page));
}

document.addEventListener("click", ({ target }) => {
  const header = target.closest("button.sort")?.closest("th");
  if (!header) return;
  const order = header.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending";
  const table = header.closest("table");
  chosenOrders.set(table.id, { column: header.cellIndex, order });
  sortRows(table, chosenOrders.get(table.id));
});

// A finger cannot hover, so a tap on a cell of the heat map spells it out.
document.addEventListener("click", (event) => {
  const cell = event.target.closest(".heat td[title], .heat thead th[title]");
  if (!cell || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const caption = document.getElementById("meeting");
  caption.textContent = cell.title;
  const link = cell.querySelector("a")?.cloneNode();
  if (!link) return;
  link.textContent = "Why is one above the other?";
  link.removeAttribute("tabindex");
  caption.append(". ", link);
});

// A browser leaves a newly focused heading as it is if any of it shows, though most may be cut off.
document.addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab" && target.matches(".scroll button, .frame thead button")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});

// The server never sees the part of an address that names a move, so the browser carries it through a sign-in.
document.addEventListener("click", ({ target }) => target.matches("a.to-sign-in") && (target.hash = location.hash));
document.addEventListener("submit", ({ target }) => target.matches(".to-sign-in") && (target.action += location.hash));

document.addEventListener("change", ({ target }) => {
  const most = target.dataset.mostMb;
  if (!most) return;
  const fits = !target.files.length || target.files[0].size <= most * 2 ** 20;
  target.setCustomValidity(fits ? "" : `The upload is larger than the limit of ${most} MB.`);
  target.reportValidity();
});

enhance(document);
