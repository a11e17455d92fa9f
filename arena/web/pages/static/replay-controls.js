// Keeps the replay's position and view. The address always names both, so it can be shared.
"use strict";

const MOVE_MILLISECONDS = 800;
const ADDRESS_MILLISECONDS = 100;
let position = 0;
let viewer = null;
let timer = null;
let addressTimer = null;

function show(wanted) {
  position = Math.max(0, Math.min(wanted, LAST));
  if (position === LAST) setPlaying(false);
  for (const draw of [drawTable, drawSheet, drawCaptions, drawPrints, updateLinks]) draw(position, viewer);
  byId("scrub").value = position;
  byId("scrub").setAttribute("aria-valuetext", placeInWords(position));
  byId("deal").value = FRAMES[position].deal;
  byId("view").value = viewer ?? "";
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

function changeView(text) {
  viewer = viewerNamed(text);
  go(position);
}

function followAddress(address) {
  const asked = readAddress(address);
  setPlaying(false);
  viewer = asked.viewer;
  (asked.isAtFault ? go : show)(asked.position);
  if (asked.plays) setPlaying(true);
}

// After the last comes the first again.
function nextDifference() {
  const positions = DIFFERENCES.map((each) => each.position).sort((one, other) => one - other);
  return positions.find((each) => each > position) ?? positions[0];
}

// Each of these is the id of its button, if it has one.
const COMMANDS = {
  first: () => stopAt(0),
  back: () => stopAt(position - 1),
  play: () => setPlaying(timer === null),
  forward: () => stopAt(position + 1),
  last: () => stopAt(LAST),
  difference: () => DIFFERENCES.length && stopAt(nextDifference()),
  dealBack: () => stopAt(positionIn(FRAMES[Math.max(position - 1, 0)].deal)),
  dealForward: () => stopAt(positionIn(FRAMES[position].deal + 1)),
};

for (const [id, command] of Object.entries(COMMANDS)) byId(id)?.addEventListener("click", command);
byId("scrub").addEventListener("input", ({ target }) => stopAt(Number(target.value)));
byId("deal").addEventListener("change", ({ target }) => stopAt(positionIn(Number(target.value))));
byId("view").addEventListener("change", ({ target }) => changeView(target.value));
// On a small screen, a link to a move or a button may be far from the table that it changes.
document.addEventListener("click", ({ target }) => {
  // The address lags behind the replay, and a link to the place that it still names changes no hash.
  const link = target.closest("#moves a, a[data-position], a[data-deal], a.finding");
  if (link?.href === location.href) followAddress(link.href);
  if (link || target.closest("#difference")) byId("felt").scrollIntoView({ block: "nearest" });
});
// By now the timer above may have written the old place over the new address.
addEventListener("hashchange", (event) => followAddress(event.newURL));
if (BRACKET_STEP) Object.assign(byId("to-bracket"), { hash: `step=${BRACKET_STEP}`, hidden: false });
drawMarks(stopAt);
followAddress(location.href);
