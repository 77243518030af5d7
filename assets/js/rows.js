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
