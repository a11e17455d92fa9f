// Steps through a knockout. The address holds the step, so a reload, a refresh or a replay keeps it.
"use strict";

const lastStep = (page) => Number(page.getElementById("bracket").dataset.lastStep);
const askedStep = () => Number(location.hash.match(/^#step=(\d+)$/)?.[1] ?? 0);

function showStep(page, wanted = askedStep()) {
  if (!page.getElementById("bracket")) return; // An error page has taken its place.
  const step = Math.max(0, Math.min(wanted, lastStep(page)));
  // An address that stayed ahead of the play would reveal each tie as it finished.
  if (step !== askedStep()) history.replaceState(null, "", `#step=${step}`);
  for (const part of page.querySelectorAll("[data-since], [data-before]")) {
    part.hidden = step < Number(part.dataset.since ?? 0) || step >= Number(part.dataset.before ?? Infinity);
  }
  page.querySelector(".tie[aria-current]")?.removeAttribute("aria-current");
  page.getElementById(`tie-${step + 1}`)?.setAttribute("aria-current", "step");
  // Unlike a disabled button, these keep the focus.
  for (const id of ["first", "back"]) page.getElementById(id).setAttribute("aria-disabled", step === 0);
  for (const id of ["forward", "last"]) page.getElementById(id).setAttribute("aria-disabled", step === lastStep(page));
  page.getElementById("screen").hidden = !document.fullscreenEnabled;
}

function go(wanted) {
  showStep(document, wanted);
  document.getElementById("no-board")?.togglePopover(false);
  // If a large bracket cannot show both, the result that was just revealed matters more than the next tie.
  for (const id of [`tie-${askedStep() + 1}`, `tie-${askedStep()}`, "podium"]) {
    document.getElementById(id)?.scrollIntoView({ block: "nearest" });
  }
}

function watch(tie) {
  const replay = tie.querySelector(".watch")?.dataset.replay;
  if (replay) location.assign(`${replay}#play&bracket=${askedStep()}`);
  else if (tie.querySelector(".watch")) document.getElementById("no-board").togglePopover(true);
}

function watchByKey({ shiftKey }) {
  const [revealed, next] = [0, 1].map((ahead) => document.getElementById(`tie-${askedStep() + ahead}`));
  watch(shiftKey ? (revealed ?? next) : (next ?? revealed));
}

// Each of these is the id of its button.
const COMMANDS = {
  first: () => go(0),
  back: () => go(askedStep() - 1),
  forward: () => go(askedStep() + 1),
  last: () => go(Infinity),
  screen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};

const KEYS = {
  arrowright: COMMANDS.forward,
  arrowdown: COMMANDS.forward,
  pagedown: COMMANDS.forward,
  " ": ({ shiftKey }) => (shiftKey ? COMMANDS.back() : COMMANDS.forward()),
  arrowleft: COMMANDS.back,
  arrowup: COMMANDS.back,
  pageup: COMMANDS.back,
  home: COMMANDS.first,
  end: COMMANDS.last,
  f: COMMANDS.screen,
  b: watchByKey,
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTaken = key === " " && event.target.closest("button, summary");
  if (!Object.hasOwn(KEYS, key) || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) KEYS[key](event); // A key that is held a little too long must not give away the final.
});

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("#bracket button");
  if (!button) return;
  if (button.matches(".watch")) watch(button.closest(".tie"));
  else COMMANDS[button.id]();
  if (detail) button.blur(); // After a click, Space should step, and not press it again.
});

addEventListener("hashchange", () => go(askedStep()));
enhancers.push(showStep);
go(askedStep());
