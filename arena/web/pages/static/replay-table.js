// Draws the hands, the trick and the contract of one frame. No rule of any game is known here.
"use strict";

// The places round the table, from the bottom by the right to the left, for each number of seats.
// Places 4 and 5 lie above 1 and 3, where each side of the table has two seats.
const PLACES = { 2: [0, 2], 3: [0, 1, 3], 4: [0, 1, 2, 3], 5: [0, 1, 4, 5, 3], 6: [0, 1, 4, 2, 5, 3] }[SEATS.length];
const placeOf = (viewer, seat) => PLACES.at((seat - (viewer ?? 0)) * (IS_CLOCKWISE ? -1 : 1));
const cardsOf = (hand) => hand.split(" ").filter(Boolean);

function drawnCard(card, isFaceUp) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#card-${isFaceUp ? card : "back"}`);
  svg.append(use);
  const made = element("span", "card", svg);
  made.setAttribute("role", "img");
  made.title = isFaceUp ? CARD_NAMES[card] : "face down";
  return made;
}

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

const adviceAt = (position) => ADVICE.find((each) => each.position === position);

function markChoices(hand, cards, position) {
  const legal = cardsOf(FRAMES[position].legal);
  const { chosen = [], better = [] } = adviceAt(position) ?? {};
  cards.forEach((card, index) => {
    if (legal.length) hand[index].classList.add(legal.includes(card) ? "legal" : "not-legal");
    if (better.includes(card)) hand[index].classList.add("better");
    else if (chosen.includes(card)) hand[index].classList.add("chosen");
  });
}

function drawAdvice(position, viewer) {
  const advice = adviceAt(position);
  byId("advice")?.replaceChildren(...(advice && sees(viewer, advice.seat) ? inColour(advice.words) : []));
}

function drawSeat(seat, position, viewer) {
  const frame = FRAMES[position];
  const place = byId(`seat-${seat}`);
  const hasFaulted = FAULTS.some((fault) => fault.seat === seat && fault.position <= position);
  place.dataset.place = placeOf(viewer, seat);
  place.classList.toggle("on-turn", frame.turn === seat);
  place.querySelector(".by-referee").hidden = !hasFaulted;
  place.classList.toggle("out", frame.out.includes(seat));
  const tricks = frame.out.includes(seat) ? "sits out" : `${frame.tricks[seat]} trick${frame.tricks[seat] === 1 ? "" : "s"}`;
  place.querySelector(".tricks").textContent = frame.dealer === seat ? `dealer, ${tricks}` : tricks;
  place.querySelector(".count").textContent = frame.counts ? `count ${frame.counts[seat]}` : "";
  const cards = cardsOf(frame.hands[seat]);
  const hand = drawnPile(cards, frame.shown, sees(viewer, seat));
  if (frame.turn === seat && sees(viewer, frame.asked)) markChoices(hand, cards, position);
  place.querySelector(".hand").replaceChildren(...hand);
}

function drawMiddle(dealSoFar, viewer) {
  const frame = dealSoFar.at(-1);
  const bySeat = new Map();
  for (const [seat, card] of frame.trick) {
    bySeat.set(seat, drawnCard(card, true));
  }
  bySeat.get(frame.winner)?.classList.add("winner");
  // Calls stay on the table until a card is played, or until the next phase has its first.
  const cleared = dealSoFar.findLastIndex(({ move }) => !move || move.playsCard || move.phase !== frame.move.phase);
  for (const { move } of frame.trick.length ? [] : dealSoFar.slice(cleared + 1)) {
    bySeat.set(move.seat, element("span", move === frame.move ? "call latest" : "call", ...inColour(wordsOf(viewer, move))));
  }
  bySeat.forEach((drawn, seat) => (drawn.dataset.place = placeOf(viewer, seat)));
  byId("trick").replaceChildren(...bySeat.values());
}

function drawCorners({ contract, facts, aside, shown }, viewer) {
  const declarer = ({ seat, remark }) => [element("span", "", seat === null ? "no declarer" : `by ${NAMES[seat]}`, remark && ","), remark];
  const told = contract ? [element("strong", "", ...inColour(contract.words)), " ", element("span", "declarer", ...declarer(contract))] : [];
  byId("contract").replaceChildren(...told, ...facts.map(([label, text]) => element("span", "fact", ...inColour(`${label}: ${text}`))));
  byId("aside").hidden = !aside;
  if (aside) {
    const [title, pile] = byId("aside").children;
    title.textContent = aside.title;
    pile.replaceChildren(...drawnPile(aside.cards, shown, sees(viewer, aside.seenBy)));
  }
}

function drawTable(position, viewer) {
  SEATS.forEach((seat) => drawSeat(seat, position, viewer));
  drawMiddle(dealUpTo(position), viewer);
  drawCorners(FRAMES[position], viewer);
  drawAdvice(position, viewer);
}

// A phone keeps room for the most that the board ever shows, so the controls stay under the thumb.
function reserveRoom() {
  const most = (count) => FRAMES.reduce((found, frame) => Math.max(found, count(frame)), 0);
  const counts = {
    "--most-cards": most(({ hands }) => Math.max(...hands.map((hand) => cardsOf(hand).length))),
    "--most-lines": most(({ contract, facts, aside }) => Math.max((contract ? 2 : 0) + facts.length, aside ? 3 : 0)),
  };
  for (const [name, count] of Object.entries(counts)) byId("felt").style.setProperty(name, count);
}

reserveRoom();
