// Draws one of the frames that arena/web/pages/frames.py made. No rule of any game is known here.
"use strict";

const { names, cards: cardNames, frames: FRAMES } = JSON.parse(document.getElementById("replay").textContent);
const SEATS = [0, 1, 2, 3];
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
const placeOf = (viewer, seat) => (seat - (viewer ?? 0) + 4) % 4;
const wordsOf = (viewer, move) => (sees(viewer, move.seat) ? move.own : move.public);
const signed = (score) => (score > 0 ? `+${score}` : `${score}`);
const linkTo = (move, viewer) => `#move=${move}${viewer === null ? "" : `&seat=${viewer}`}`;
const startOf = (deal) => FRAMES.findIndex((frame) => frame.deal === deal);

function drawSeat(seat, frame, viewer) {
  const place = byId(`seat-${seat}`);
  place.dataset.place = placeOf(viewer, seat);
  place.classList.toggle("on-turn", frame.turn === seat);
  const tricks = `${frame.tricks[seat]} trick${frame.tricks[seat] === 1 ? "" : "s"}`;
  place.querySelector(".standing").textContent = frame.dealer === seat ? `dealer, ${tricks}` : tricks;
  const hand = frame.hands[seat].split(" ").filter(Boolean);
  const isShown = (card) => frame.shown.includes(card);
  // Among hidden cards, a shown one's place in the order would give the others away.
  if (!sees(viewer, seat)) hand.sort((one, other) => isShown(one) - isShown(other));
  place.querySelector(".hand").replaceChildren(
    ...hand.map((card) => {
      const drawn = drawnCard(card, sees(viewer, seat) || isShown(card));
      drawn.classList.toggle("shown", isShown(card));
      return drawn;
    }),
  );
}

function drawMiddle(dealSoFar, viewer) {
  const frame = dealSoFar.at(-1);
  const bySeat = new Map();
  for (const [seat, card] of frame.trick) {
    bySeat.set(seat, drawnCard(card, true));
  }
  bySeat.get(frame.winner)?.classList.add("winner");
  for (const { move } of frame.trick.length ? [] : dealSoFar.slice(1)) {
    bySeat.set(move.seat, element("span", move === frame.move ? "call latest" : "call", wordsOf(viewer, move)));
  }
  bySeat.forEach((drawn, seat) => (drawn.dataset.place = placeOf(viewer, seat)));
  byId("trick").replaceChildren(...bySeat.values());
}

function drawCorners({ contract, aside }, viewer) {
  const told = contract ? [element("strong", "", contract.words), `by ${names[contract.seat]}`] : [];
  byId("contract").replaceChildren(...told);
  byId("aside").hidden = !aside;
  if (aside) {
    const [title, pile] = byId("aside").children;
    title.textContent = aside.title;
    pile.replaceChildren(...aside.cards.map((card) => drawnCard(card, sees(viewer, aside.seenBy))));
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
    if (trick.length ? trick.length === 1 : isNewPhase || move.seat <= before.move.seat) {
      const finished = before.tricks.reduce((sum, count) => sum + count);
      const label = trick.length ? `trick ${finished + 1}` : isNewPhase ? move.phase : "";
      rows.push(sheetRow(label, ["", "", "", ""]));
    }
    const link = element("a", "", (trick.length === 1 ? "›" : "") + wordsOf(viewer, move));
    link.href = linkTo(start + index, viewer);
    if (index === dealSoFar.length - 1) link.setAttribute("aria-current", "step");
    rows.at(-1).cells[move.seat + 1].append(link);
    if (winner !== undefined) rows.at(-1).cells[winner + 1].firstElementChild.classList.add("won");
  });
  byId("moves").replaceChildren(...rows);
}

function drawScoring(soFar, viewer) {
  const frame = soFar.at(-1);
  const totals = soFar.findLast((each) => each.totals)?.totals ?? [0, 0, 0, 0];
  byId("scoring").replaceChildren(
    ...(frame.points ? [sheetRow("points", frame.points)] : []),
    sheetRow("totals", totals),
    ...(frame.scores ? [sheetRow("score", frame.scores.map(signed), "final")] : []),
  );
  const faults = soFar.flatMap((each) => each.faults ?? []).map(({ seat, kind, detail }) => {
    // The detail of an illegal action lists the legal ones, and so shows cards.
    const told = `Fault (${kind}) by ${names[seat]}${sees(viewer, seat) ? `: it ${detail}` : ""}.`;
    return element("p", "notice", `${told} The referee plays that seat from there, and it forfeits the board.`);
  });
  byId("account").replaceChildren(...(frame.account ?? []).map((line) => element("p", "", line)), ...faults);
}

function caption({ deal, dealer, move, winner, scores }, viewer) {
  if (!move) return `Deal ${deal}, dealt by ${names[dealer]}.`;
  const trick = winner === undefined ? "" : ` The trick goes to ${names[winner]}.`;
  return `${names[move.seat]}: ${wordsOf(viewer, move)}.${trick}${scores ? " The board is over." : ""}`;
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
