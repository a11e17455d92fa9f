// Sends the upload form once, however often its button is pressed while the file is on its way.
"use strict";

// The user may stop the request, and no event tells of that. The server drops a repeat anyway.
const HOLD_SECONDS = 10;

function setSending(pressed) {
  for (const button of document.querySelectorAll("[data-sent-once] button")) {
    button.dataset.words ??= button.textContent;
    button.disabled = Boolean(pressed);
    button.textContent = button === pressed ? "Uploading…" : button.dataset.words;
  }
}

document.addEventListener("submit", ({ target, submitter }) => {
  if (!target.matches("[data-sent-once]")) return;
  setSending(submitter ?? target.querySelector("button"));
  setTimeout(() => setSending(null), 1000 * HOLD_SECONDS);
});

// The Back button may bring the page back as it was left.
addEventListener("pageshow", () => setSending(null));
