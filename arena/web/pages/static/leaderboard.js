// The leaderboard's tabs and its box to find a bot. Without this script, the tables follow one another.
// The address holds the chosen tab and the box holds the search, so a refresh loses neither.
"use strict";

const tabsIn = (page) => [...page.querySelectorAll("#table-tabs a")];
const panelOf = (tab) => tab.ownerDocument.getElementById(tab.getAttribute("href").slice(1));

function showChosenTable(page) {
  const tabs = tabsIn(page);
  const chosen = tabs.find((tab) => tab.getAttribute("href") === location.hash) ?? tabs[0];
  page.getElementById("table-tabs").setAttribute("role", "tablist");
  for (const tab of tabs) {
    const panel = panelOf(tab);
    tab.setAttribute("role", "tab");
    tab.setAttribute("aria-controls", panel.id);
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panel.setAttribute("role", "tabpanel");
    panel.hidden = tab !== chosen;
  }
}

function chooseTab(tab) {
  history.replaceState(null, "", tab.getAttribute("href"));
  showChosenTable(document);
  tab.focus();
}

// As elsewhere in names, case, accents and `-` against `_` make no difference.
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("_", "-");
}

function showFoundBots(page) {
  const typed = document.getElementById("find")?.value.trim() ?? "";
  const words = folded(typed).split(/\s+/);
  page.getElementById("find").hidden = false;
  page.getElementById("tables").classList.toggle("finding", typed !== "");
  for (const panel of tabsIn(page).map(panelOf)) {
    const bots = [...panel.querySelectorAll("[data-find]")];
    for (const bot of bots) {
      const text = folded(bot.dataset.find);
      bot.hidden = !words.every((word) => text.includes(word));
    }
    const isMissing = typed && bots.every((bot) => bot.hidden);
    panel.querySelector(".no-match").textContent = isMissing ? `No bot or owner here matches “${typed}”.` : "";
  }
}

function enhanceLeaderboard(page) {
  if (!page.getElementById("tables")) return; // No match has been played yet.
  showChosenTable(page);
  showFoundBots(page);
}

document.addEventListener("click", (event) => {
  const tab = event.target.closest("#table-tabs a");
  if (!tab || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  chooseTab(tab);
});

document.addEventListener("keydown", (event) => {
  const tabs = tabsIn(document);
  const index = tabs.indexOf(event.target);
  const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1, " ": index }[event.key];
  if (index < 0 || next === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  chooseTab(tabs.at(next % tabs.length));
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "find") showFoundBots(document);
});

addEventListener("hashchange", () => enhanceLeaderboard(document));
enhancers.push(enhanceLeaderboard);
enhanceLeaderboard(document);
