// Draws the sheet beside the table: the deal's moves, and the scores.
"use strict";

const signed = (score) => (score > 0 ? `+${score}` : `${score}`);

function sheetRow(label, cells, className = "") {
  return element("tr", className, element("th", "", label), ...cells.map((cell) => element("td", "", cell)));
}

function noteRow(notes, viewer) {
  const cell = element("td", "", ...inColour(notes.map((note) => wordsOf(viewer, note)).join(" ")));
  cell.colSpan = SEATS.length + 1;
  return element("tr", "note", cell);
}

// Returns the label of the row that a frame's move starts, or null if it joins the present row.
function labelOfNewRow({ move, trick }, before) {
  // Calls read from left to right, and a trick takes one row wherever it starts.
  if (move.playsCard && trick.length === 1) return `trick ${before.tricks.reduce((sum, count) => sum + count) + 1}`;
  if (trick.length) return null;
  if (move.phase !== before.move?.phase) return move.phase;
  return before.move.playsCard || before.notes.length || move.seat <= before.move.seat ? "" : null;
}

function moveLink(position, viewer, isHidden) {
  const { move, trick } = FRAMES[position];
  const leads = move.playsCard && trick.length === 1;
  const words = isHidden ? "···" : (leads ? "›" : "") + wordsOf(viewer, move);
  const link = element("a", move.byReferee ? "by-referee" : "", ...inColour(words));
  link.classList.toggle("printed", printsAt(position, viewer).length > 0);
  link.href = linkTo(position, viewer);
  link.title = `Move ${moveNumberAt(position)}${move.byReferee ? ", by the referee" : ""}`;
  return link;
}

function drawMoves(position, viewer) {
  const rows = [];
  const { deal } = FRAMES[position];
  // A hall that is watching is not to know what comes next.
  const end = BRACKET_STEP ? position : endOf(deal);
  let row, current;
  for (let each = startOf(deal) + 1; each <= end; each++) {
    const { move, winner, notes } = FRAMES[each];
    const isHidden = viewer !== null && each > position;
    const label = labelOfNewRow(FRAMES[each], FRAMES[each - 1]);
    if (label !== null) rows.push((row = sheetRow(label, SEATS.map(() => ""))));
    const link = row.cells[move.seat + 1].appendChild(moveLink(each, viewer, isHidden));
    link.classList.toggle("later", each > position);
    if (each === position) current = link;
    if (isHidden) continue;
    if (winner !== undefined) row.cells[winner + 1].lastElementChild?.classList.add("won");
    // What follows a card is left to the caption, or each trick's draws would fill the sheet.
    if (notes.length && !move.playsCard) rows.push(noteRow(notes, viewer));
  }
  current?.setAttribute("aria-current", "step");
  const hadFocus = byId("moves").contains(document.activeElement);
  byId("moves").replaceChildren(...rows);
  if (hadFocus) current?.focus({ preventScroll: true });
}

function drawScoring(position) {
  const frame = FRAMES[position];
  const totals = FRAMES.findLast((each, index) => each.totals && index <= position)?.totals;
  byId("scoring").replaceChildren(
    ...(frame.points ? [sheetRow("points", frame.points)] : []),
    ...(totals ? [sheetRow(frame.points ? "totals" : "earlier deals", totals)] : []),
    ...(frame.scores ? [sheetRow("score", frame.scores.map(signed), "final")] : []),
  );
  byId("breakdown").replaceChildren(...paragraphs(frame.breakdown ?? []));
}

function drawSheet(position, viewer) {
  drawMoves(position, viewer);
  drawScoring(position);
}
