// Draws one of the frames that arena/web/pages/frames.py made. No rule of any game is known here.
"use strict";

const { names, cards: cardNames, frames: FRAMES } = JSON.parse(document.getElementById("replay").textContent);
const SEATS = [...names.keys()];
// The places round the table, from the bottom by the right to the left, for each number of seats.
const PLACES = { 2: [0, 2], 3: [0, 1, 3], 4: [0, 1, 2, 3] }[SEATS.length];
const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function drawnCard(card, isFaceUp) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#card-${isFaceUp ? card : "back"}`);
  svg.append(use);
  const made = element("span", "card", svg);
  made.setAttribute("role", "img");
  made.title = isFaceUp ? cardNames[card] : "face down";
  return made;
}

// A viewer is a seat, or null for all hands.
const sees = (viewer, seat) => viewer === null || viewer === seat;
const placeOf = (viewer, seat) => PLACES[(seat - (viewer ?? 0) + SEATS.length) % SEATS.length];
const wordsOf = (viewer, move) => (sees(viewer, move.seat) ? move.own : move.public);
const signed = (score) => (score > 0 ? `+${score}` : `${score}`);
const linkTo = (move, viewer) => `#move=${move}${viewer === null ? "" : `&seat=${viewer}`}`;
const faultInWords = ({ seat, kind }) => `Fault (${kind}) by ${names[seat]}.`;
const startOf = (deal) => FRAMES.findIndex((frame) => frame.deal === deal);

function drawnPile(cards, shown, isSeen) {
  const isShown = (card) => shown.includes(card);
  // Among hidden cards, a shown one's place in the order would give the others away.
  const order = isSeen ? cards : [...cards].sort((one, other) => isShown(one) - isShown(other));
  return order.map((card) => {
    const drawn = drawnCard(card, isSeen || isShown(card));
    drawn.classList.toggle("shown", isShown(card));
    return drawn;
  });
}

function drawSeat(seat, frame, viewer) {
  const place = byId(`seat-${seat}`);
  place.dataset.place = placeOf(viewer, seat);
  place.classList.toggle("on-turn", frame.turn === seat);
  const tricks = `${frame.tricks[seat]} trick${frame.tricks[seat] === 1 ? "" : "s"}`;
  place.querySelector(".standing").textContent = frame.dealer === seat ? `dealer, ${tricks}` : tricks;
  const hand = frame.hands[seat].split(" ").filter(Boolean);
  place.querySelector(".hand").replaceChildren(...drawnPile(hand, frame.shown, sees(viewer, seat)));
}

function drawMiddle(dealSoFar, viewer) {
  const frame = dealSoFar.at(-1);
  const bySeat = new Map();
  for (const [seat, card] of frame.trick) {
    bySeat.set(seat, drawnCard(card, true));
  }
  bySeat.get(frame.winner)?.classList.add("winner");
  const lastCard = dealSoFar.findLastIndex(({ move }) => !move || move.playsCard);
  for (const { move } of frame.trick.length ? [] : dealSoFar.slice(lastCard + 1)) {
    bySeat.set(move.seat, element("span", move === frame.move ? "call latest" : "call", wordsOf(viewer, move)));
  }
  bySeat.forEach((drawn, seat) => (drawn.dataset.place = placeOf(viewer, seat)));
  byId("trick").replaceChildren(...bySeat.values());
}

function drawCorners({ contract, facts, aside, shown }, viewer) {
  const told = contract ? [element("strong", "", contract.words), `by ${names[contract.seat]}`] : [];
  byId("contract").replaceChildren(...told, ...facts.map(([label, text]) => element("span", "fact", `${label}: ${text}`)));
  byId("aside").hidden = !aside;
  if (aside) {
    const [title, pile] = byId("aside").children;
    title.textContent = aside.title;
    pile.replaceChildren(...drawnPile(aside.cards, shown, sees(viewer, aside.seenBy)));
  }
}

function sheetRow(label, cells, className = "") {
  return element("tr", className, element("th", "", label), ...cells.map((cell) => element("td", "", cell)));
}

function drawMoves(dealSoFar, start, viewer) {
  const rows = [];
  dealSoFar.forEach(({ move, trick, winner }, index) => {
    if (!move) return;
    const before = dealSoFar[index - 1];
    const isNewPhase = move.phase !== before.move?.phase;
    // Calls read from left to right, and a trick takes one row wherever it starts.
    const leads = move.playsCard && trick.length === 1;
    const isInTrick = !leads && trick.length > 0;
    const startsRow = isNewPhase || before.move.playsCard || move.seat <= before.move.seat;
    if (leads || (!isInTrick && startsRow)) {
      const finished = before.tricks.reduce((sum, count) => sum + count);
      const label = leads ? `trick ${finished + 1}` : isNewPhase ? move.phase : "";
      rows.push(sheetRow(label, SEATS.map(() => "")));
    }
    const link = element("a", "", (leads ? "›" : "") + wordsOf(viewer, move));
    link.href = linkTo(start + index, viewer);
    if (index === dealSoFar.length - 1) link.setAttribute("aria-current", "step");
    rows.at(-1).cells[move.seat + 1].append(link);
    if (winner !== undefined) rows.at(-1).cells[winner + 1].lastElementChild?.classList.add("won");
  });
  byId("moves").replaceChildren(...rows);
}

function drawScoring(soFar, viewer) {
  const frame = soFar.at(-1);
  const totals = soFar.findLast((each) => each.totals)?.totals ?? SEATS.map(() => 0);
  byId("scoring").replaceChildren(
    ...(frame.points ? [sheetRow("points", frame.points)] : []),
    sheetRow("totals", totals),
    ...(frame.scores ? [sheetRow("score", frame.scores.map(signed), "final")] : []),
  );
  const faults = soFar.flatMap((each) => each.faults ?? []).map((fault) =>
    element("p", "notice", `${faultInWords(fault)} The referee plays that seat from there, and it forfeits the board.`),
  );
  byId("breakdown").replaceChildren(...(frame.breakdown ?? []).map((line) => element("p", "", line)), ...faults);
}

function caption({ deal, dealer, move, winner, scores, faults = [] }, viewer) {
  if (!move) return `Deal ${deal}, dealt by ${names[dealer]}.`;
  const trick = winner === undefined ? "" : ` The trick goes to ${names[winner]}.`;
  const faulted = faults.map((fault) => ` ${faultInWords(fault)}`).join("");
  return `${names[move.seat]}: ${wordsOf(viewer, move)}.${faulted}${trick}${scores ? " The board is over." : ""}`;
}

function drawTable(position, viewer) {
  const frame = FRAMES[position];
  const soFar = FRAMES.slice(0, position + 1);
  const start = startOf(frame.deal);
  SEATS.forEach((seat) => drawSeat(seat, frame, viewer));
  drawMiddle(soFar.slice(start), viewer);
  drawCorners(frame, viewer);
  drawMoves(soFar.slice(start), start, viewer);
  drawScoring(soFar, viewer);
  byId("caption").textContent = caption(frame, viewer);
}
