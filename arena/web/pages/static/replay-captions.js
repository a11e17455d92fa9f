// Says in words where the replay is, what has just happened, and how the board ended.
"use strict";

function placeInWords(position) {
  const { deal, move } = FRAMES[position];
  return move ? `Deal ${deal}, move ${moveNumberAt(position)} · ${move.phase}` : `Deal ${deal}, before its first move`;
}

function moveInWords({ deal, dealer, move }, viewer) {
  if (!move) return `Deal ${deal}, dealt by ${NAMES[dealer]}.`;
  const chosen = move.chooser === undefined ? "" : `, chosen by ${NAMES[move.chooser]}`;
  return `${NAMES[move.seat]}: ${wordsOf(viewer, move)}${move.byReferee ? ", played by the referee" : chosen}.`;
}

function differenceInWords({ table, player, move }, viewer) {
  return `In this deal, table ${table} first differs here: ${player} chose ${wordsOf(viewer, move)}.`;
}

function drawCaptions(position, viewer) {
  const frame = FRAMES[position];
  const isHere = (mark) => mark.position === position;
  const happenings = [
    ...FAULTS.filter(isHere).map((fault) => fault.words),
    ...(frame.winner === undefined ? [] : [`The trick goes to ${NAMES[frame.winner]}.`]),
    ...frame.notes.map((note) => wordsOf(viewer, note)),
    ...(frame.outcome ?? []),
    ...DIFFERENCES.filter(isHere).map((difference) => differenceInWords(difference, viewer)),
    ...(frame.ending ? ["The board is over."] : []),
  ];
  byId("place").textContent = placeInWords(position);
  byId("caption").replaceChildren(element("strong", "", ...inColour(moveInWords(frame, viewer))), ...happenings.flatMap((each) => inColour(` ${each}`)));
  byId("ending").hidden = !frame.ending;
  byId("ending").replaceChildren(...paragraphs(frame.ending ?? []));
}

const printsAt = (position, viewer) => PRINTS.filter((each) => each.position === position && sees(viewer, each.seat));

function drawPrints(position, viewer) {
  const drawn = ({ seat, when, text }) => [element("small", "", `${NAMES[seat]} printed${when && ` ${when}`}:`), element("pre", "", text)];
  const here = printsAt(position, viewer).flatMap(drawn);
  const none = PRINTS.length ? "Nothing was printed here. In the list, a dot marks each move that has prints." : "No prints are stored for this board.";
  byId("prints")?.replaceChildren(...(here.length ? here : [element("small", "", none)]));
}
