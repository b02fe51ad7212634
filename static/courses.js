// A course's pages: the browser's time zone, fields that resubmit their form, and live parts.
"use strict";

for (const select of document.querySelectorAll("[data-own-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some(({ value }) => value === zone)) select.value = zone;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-rereads]")) target.form.requestSubmit();
});

// A tab that nobody is looking at asks for no news.
document.addEventListener("htmx:before:request", (event) => {
  if (document.hidden && event.target.matches("[data-live]")) event.preventDefault();
});
