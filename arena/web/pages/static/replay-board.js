// The board that arena/web/pages/replay_view.py made, and what the replay's other scripts share.
// A position is an index into the frames. A viewer is a seat, or null for all hands.
"use strict";

const byId = (id) => document.getElementById(id);
const {
  names: NAMES,
  clockwise: IS_CLOCKWISE,
  cards: CARD_NAMES,
  reds: RED_SUITS,
  frames: FRAMES,
  faults: FAULTS,
  differences: DIFFERENCES,
  prints: PRINTS,
  advice: ADVICE,
} = JSON.parse(byId("replay").textContent);
const SEATS = [...NAMES.keys()];
const LAST = FRAMES.length - 1;

const startOf = (deal) => FRAMES.findIndex((frame) => frame.deal === deal);
const endOf = (deal) => FRAMES.findLastIndex((frame) => frame.deal === deal);
const dealUpTo = (position) => FRAMES.slice(startOf(FRAMES[position].deal), position + 1);
// Moves are numbered from 0 in each deal, as in the records, so a deal's start is at -1.
const moveNumberAt = (position) => position - startOf(FRAMES[position].deal) - 1;

const sees = (viewer, seat) => viewer === null || viewer === seat;
const wordsOf = (viewer, told) => (typeof told === "string" ? told : sees(viewer, told.seat) ? told.own : told.public);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Returns a text as nodes, with the cards of red suits in red.
function inColour(text) {
  const parts = RED_SUITS ? text.split(new RegExp(`(\\w*[${RED_SUITS}])`, "u")) : [text];
  return parts.map((part, index) => (index % 2 ? element("span", "red", part) : part));
}

const paragraphs = (lines) => lines.map((line) => element("p", "", ...inColour(line)));

for (const each of document.querySelectorAll(".with-cards")) each.replaceChildren(...inColour(each.textContent));
