// In a file that holds several boards, puts the one that the address names on the page.
"use strict";

const boardNamedIn = (address) => new URLSearchParams(new URL(address).hash.slice(1)).get("board");
const templateOf = (board) => [...document.querySelectorAll("template")].find((each) => each.dataset.board === board);
{
  const shown = document.getElementById("shown-board");
  if (!templateOf(boardNamedIn(location.href))) history.replaceState(null, "", shown.dataset.start);
  shown.dataset.board = boardNamedIn(location.href);
  shown.append(templateOf(shown.dataset.board).content);
  addEventListener("hashchange", (event) => {
    const board = boardNamedIn(event.newURL);
    if (board === shown.dataset.board) return;
    event.stopImmediatePropagation();
    if (!templateOf(board)) return; // It is a link to a heading.
    // The replay's scripts read their board once, as they load.
    setPlaying(false);
    clearTimeout(addressTimer);
    history.replaceState(null, "", event.newURL);
    location.reload();
  });
}
