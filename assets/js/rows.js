// A poster that cannot be loaded leaves the cover below it, with no broken-image icon.
document.addEventListener(
  "error",
  ({ target }) => {
    const clearPixel = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
    if (target.matches?.(".poster")) target.src = clearPixel;
  },
  true,
);

// Moving along a row of films by its arrows, or by the arrow keys.
tastewheel.on("click", "[data-scroll]", (button) => {
  const row = document.getElementById(button.dataset.scroll);
  row?.scrollBy({ left: button.value * row.clientWidth * 0.85 });
});

tastewheel.on("keydown", ".row > .card > button", (button, event) => {
  const card = button.parentElement;
  const next = {
    ArrowLeft: card.previousElementSibling,
    ArrowRight: card.nextElementSibling,
    Home: card.parentElement.firstElementChild,
    End: card.parentElement.lastElementChild,
  }[event.key];
  if (!next || event.altKey) return;
  event.preventDefault();
  next.querySelector("button").focus();
});
