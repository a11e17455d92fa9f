// Gives the replay the keys that the focused control has no use for.
"use strict";

// A clicker has only the last two.
const KEYS_TO_THE_BRACKET = BRACKET_STEP ? ["b", "B", "Escape", "PageUp", "PageDown"] : [];
const toTheBracket = ({ repeat }) => repeat || byId("to-bracket").click();

const KEYS = {
  ArrowLeft: ({ shiftKey }) => (shiftKey ? COMMANDS.dealBack() : COMMANDS.back()),
  ArrowRight: ({ shiftKey }) => (shiftKey ? COMMANDS.dealForward() : COMMANDS.forward()),
  Home: COMMANDS.first,
  End: COMMANDS.last,
  " ": COMMANDS.play,
  d: COMMANDS.difference,
  D: COMMANDS.difference,
  ...Object.fromEntries([...SEATS.map(String), "a", "A"].map((key) => [key, () => changeView(key)])),
  ...Object.fromEntries(KEYS_TO_THE_BRACKET.map((key) => [key, toTheBracket])),
};

function isForTheReplay({ key, target, altKey, ctrlKey, metaKey }) {
  const isTaken = target.closest(key === " " ? "select, .masthead, button" : "select, .masthead");
  return Object.hasOwn(KEYS, key) && !(isTaken || altKey || ctrlKey || metaKey);
}

document.addEventListener("keydown", (event) => {
  if (!isForTheReplay(event)) return;
  event.preventDefault();
  KEYS[event.key](event);
});

const leave = () => byId("scrub").focus({ preventScroll: true });

// After a click on a button, Space should play, and not press it again. A key's click has no detail.
document.querySelector(".viewer").addEventListener("click", ({ target, detail }) => {
  if (detail && target.closest("button")) leave();
});

// Whoever picks from a menu with a pointer is done with it, and means the next arrow for the moves.
// Whoever came to it by the keyboard is still choosing, and leaves with Tab or Escape.
for (const menu of document.querySelectorAll(".viewer select")) {
  let isByPointer = false;
  menu.addEventListener("pointerdown", () => (isByPointer = true));
  menu.addEventListener("blur", () => (isByPointer = false));
  menu.addEventListener("change", () => isByPointer && leave());
  menu.addEventListener("keydown", ({ key }) => (key === "Escape" ? leave() : (isByPointer = false)));
}
