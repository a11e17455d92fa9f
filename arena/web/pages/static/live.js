// The live site's comforts. Every page but the replay works without them.
"use strict";

async function freshCopy(id) {
  try {
    const response = await fetch(location.pathname, { headers: { Accept: "text/html" } });
    return new DOMParser().parseFromString(await response.text(), "text/html").getElementById(id);
  } catch {
    return null; // The server may be restarting, so keep what is shown and ask again.
  }
}

async function keepFresh(part) {
  while (part?.dataset.refreshSeconds) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * part.dataset.refreshSeconds));
    const fresh = document.hidden ? null : await freshCopy(part.id);
    if (fresh && !fresh.isEqualNode(part)) {
      part.replaceWith(fresh);
      part = fresh;
    }
  }
}

keepFresh(document.querySelector("[data-refresh-seconds]"));

// Behind a proxy, only the browser knows the address by which the site is reached.
for (const place of document.querySelectorAll(".this-address")) {
  place.textContent = location.origin + location.pathname;
}

document.querySelector("[data-most-mb]")?.addEventListener("change", ({ target }) => {
  const most = target.dataset.mostMb;
  const fits = !target.files.length || target.files[0].size <= most * 2 ** 20;
  target.setCustomValidity(fits ? "" : `The upload is larger than the limit of ${most} MB.`);
  target.reportValidity();
});
