// Writes and reads the part of a replay's address that names the move and the view.
"use strict";

// The step of the bracket that led here, if one did. Every link keeps it, for the way back.
const BRACKET_STEP = byId("to-bracket") && location.hash.match(/[#&]bracket=(\d+)/)?.[1];

// In a file that holds several boards, every link names its board too.
const BOARD_IN_FILE = byId("shown-board")?.dataset.board;

function withViewer(viewer, board = BOARD_IN_FILE) {
  const kept = { seat: viewer, bracket: BRACKET_STEP, board: BOARD_IN_FILE && board };
  return Object.entries(kept).map(([key, value]) => ((value ?? null) === null ? "" : `&${key}=${value}`)).join("");
}

const linkTo = (position, viewer) => `#move=${position}${withViewer(viewer)}`;
const viewerNamed = (text) => (SEATS.map(String).includes(text) ? Number(text) : null);

// Another table's deals have other lengths, so a link to it counts the moves within the deal.
function placeAtAnyTable(position) {
  const move = moveNumberAt(position);
  return `deal=${FRAMES[position].deal}${move < 0 ? "" : `&move=${move}`}`;
}

// A deal or a move that this table never reached gives the nearest that it did.
function positionIn(deal, move = -1) {
  return deal > FRAMES[LAST].deal ? LAST : Math.min(startOf(deal) + 1 + move, endOf(deal));
}

function readAddress(address) {
  const asked = new URLSearchParams(new URL(address).hash.slice(1));
  const number = (key) => (/^\d+$/.test(asked.get(key)) ? Number(asked.get(key)) : undefined);
  const fault = FAULTS.find(({ seat }) => seat === number("fault"));
  const move = number("deal") === undefined ? (number("move") ?? 0) : positionIn(number("deal"), number("move"));
  const viewer = viewerNamed(asked.get("seat"));
  return { position: fault?.position ?? move, viewer, isAtFault: Boolean(fault), plays: asked.has("play") };
}

function updateLinks(position, viewer) {
  for (const link of document.querySelectorAll("a[data-board]")) {
    const { board, deal, fault } = link.dataset;
    const place = fault ? `fault=${fault}` : deal ? `deal=${deal}` : placeAtAnyTable(position);
    link.hash = place + withViewer(viewer, board);
  }
  for (const link of document.querySelectorAll("a[data-position]")) link.href = linkTo(link.dataset.position, viewer);
}
