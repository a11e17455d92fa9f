// Sends the upload form once, however often its button is pressed while the file is on its way.
"use strict";

// The user may stop the request, and no event tells of that. The server drops a repeat anyway.
const HOLD_SECONDS = 10;

function setSending(isSending) {
  const button = document.querySelector("[data-sent-once] button");
  if (!button) return;
  button.disabled = isSending;
  button.textContent = isSending ? "Uploading…" : "Upload";
}

document.addEventListener("submit", ({ target }) => {
  if (!target.matches("[data-sent-once]")) return;
  setSending(true);
  setTimeout(() => setSending(false), 1000 * HOLD_SECONDS);
});

// The Back button may bring the page back as it was left.
addEventListener("pageshow", () => setSending(false));
