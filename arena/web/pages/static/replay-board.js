// The board that arena/web/pages/replay_viewer.py made, and what the replay's other scripts share.
// A position is an index into the frames. A viewer is a seat, or null for all hands.
"use strict";

const byId = (id) => document.getElementById(id);
const {
  names: NAMES,
  cards: CARD_NAMES,
  frames: FRAMES,
  faults: FAULTS,
  differences: DIFFERENCES,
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

const paragraphs = (lines) => lines.map((line) => element("p", "", line));
