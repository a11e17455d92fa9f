// The replay's controls. The address always names the move and the view, so it can be shared.
"use strict";

const MOVE_MILLISECONDS = 800;
const ADDRESS_MILLISECONDS = 100;
const LAST = FRAMES.length - 1;
let position = 0;
let viewer = null;
let timer = null;
let addressTimer = null;

function show(wanted) {
  position = Math.max(0, Math.min(wanted, LAST));
  if (position === LAST) setPlaying(false);
  drawTable(position, viewer);
  byId("scrub").value = position;
  byId("deal").value = FRAMES[position].deal;
  byId("view").value = viewer ?? "";
  for (const link of document.querySelectorAll(".other-table")) {
    link.hash = `deal=${FRAMES[position].deal}${viewer === null ? "" : `&seat=${viewer}`}`;
  }
}

function go(wanted) {
  show(wanted);
  // Browsers limit how often the address may change, and a held key would pass that.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", linkTo(position, viewer)), ADDRESS_MILLISECONDS);
}

function setPlaying(isPlaying) {
  clearInterval(timer);
  if (isPlaying && position === LAST) go(0);
  timer = isPlaying ? setInterval(() => go(position + 1), MOVE_MILLISECONDS) : null;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
}

function stopAt(wanted) {
  setPlaying(false);
  go(wanted);
}

function stopAtDeal(deal) {
  stopAt(deal > FRAMES[LAST].deal ? LAST : startOf(deal));
}

function setViewer(text) {
  viewer = SEATS.map(String).includes(text) ? Number(text) : null;
}

function changeView(text) {
  setViewer(text);
  go(position);
}

function followAddress(address) {
  const asked = new URLSearchParams(new URL(address).hash.slice(1));
  setPlaying(false);
  setViewer(asked.get("seat"));
  const fault = FRAMES.findIndex(({ faults }) => faults?.some(({ seat }) => `${seat}` === asked.get("fault")));
  if (fault >= 0) go(fault);
  else show(Number.parseInt(asked.get("move")) || startOf(Number(asked.get("deal"))));
}

const KEYS = {
  ArrowLeft: ({ shiftKey }) => (shiftKey ? stopAtDeal(FRAMES[Math.max(position - 1, 0)].deal) : stopAt(position - 1)),
  ArrowRight: ({ shiftKey }) => (shiftKey ? stopAtDeal(FRAMES[position].deal + 1) : stopAt(position + 1)),
  Home: () => stopAt(0),
  End: () => stopAt(LAST),
  " ": () => setPlaying(timer === null),
  ...Object.fromEntries([...SEATS.map(String), "a", "A"].map((key) => [key, () => changeView(key)])),
};

document.addEventListener("keydown", (event) => {
  const isTaken = event.target.matches(event.key === " " ? "select, button" : "select");
  if (Object.hasOwn(KEYS, event.key) && !(isTaken || event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    KEYS[event.key](event);
  }
});
byId("first").addEventListener("click", KEYS.Home);
byId("back").addEventListener("click", KEYS.ArrowLeft);
byId("play").addEventListener("click", KEYS[" "]);
byId("forward").addEventListener("click", KEYS.ArrowRight);
byId("last").addEventListener("click", KEYS.End);
byId("scrub").addEventListener("input", ({ target }) => stopAt(Number(target.value)));
byId("deal").addEventListener("change", ({ target }) => stopAtDeal(Number(target.value)));
byId("view").addEventListener("change", ({ target }) => changeView(target.value));
// By now the timer above may have written the old place over the new address.
addEventListener("hashchange", (event) => followAddress(event.newURL));
followAddress(location.href);
