// A bot for Cöch, Coinche and Cego, unless a line above or a bot.toml names other games.
// To make it stronger, improve `choose`. stdout is for replies: log with console.error.
//
// The rules and the messages are on the contest's site, at start.html. In Trick Arena's
// repository, they are in arena/games/coch/rules.md, arena/games/coinche/rules.md,
// arena/games/cego/rules.md and docs/protocol.md. `arena games GAME` prints any game's.
"use strict";

const readline = require("node:readline");

// Returns one of the `legal` actions.
//
//   game      "coch", "coinche" or "cego"
//   phase     "auction", "exchange" or "play"
//   hand      your cards, such as ["7S", "10H"]
//   legal     the actions open to you; in an auction, the most passive comes first
//   trick     the [seat, card] pairs in this trick so far
//   contract  the standing bid, or null
//
// This move may take `allowed_seconds`. Keep the mean of your moves below `average_seconds`.
// In a contest that sets no average, both are `move_seconds`.
function choose(
  { game, seat, move_seconds, average_seconds = move_seconds },
  { phase, hand, legal, trick, contract, allowed_seconds = move_seconds },
) {
  if (phase === "auction") return legal[0];
  return legal[randomBelow(legal.length)];
}

// Receives each event once, in order. Record here which cards have been played.
function note(event) {
  if (event.type === "board") randomState = event.seed; // So that a match can be repeated.
}

let randomState = 0;

// Returns a random integer from 0 to bound - 1. Math.random is not used, since it takes no seed.
function randomBelow(bound) {
  randomState = (Math.imul(randomState, 1664525) + 1013904223) >>> 0;
  return Math.floor((randomState / 2 ** 32) * bound);
}

let hello;
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    hello = message;
    console.log(JSON.stringify({ type: "ready" }));
  } else if (message.type === "act") {
    message.events.forEach(note);
    console.log(JSON.stringify({ id: message.id, action: choose(hello, message) }));
  }
});
