// Clicks on the wheel. Plotly's own click event reports the last hovered wedge, which lags behind quick clicks and
// taps, and never fires on a label; so the wedge is found from where the pointer is.
tastewheel.on("click", "#wheel .js-plotly-plot", (plot, event) => {
  const tags = plot.data?.at(-1)?.customdata;
  if (!tags) return;
  const { clientX: x, clientY: y } = event;
  const labels = [...plot.querySelectorAll(".angularaxistick text")].map((label) => label.getBoundingClientRect());
  let place = labels.findIndex((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  if (place < 0) {
    const disc = plot.querySelector(".plotbg path").getBoundingClientRect();
    const [across, up] = [x - disc.left - disc.width / 2, disc.top + disc.height / 2 - y];
    if (Math.hypot(across, up) > disc.width / 2) return;
    place = Math.floor(((Math.atan2(across, up) / (2 * Math.PI) + 1) % 1) * tags.length);
  }
  tastewheel.toggle("topic", tags[place]);
});

// Plotly would repeat a press as a click of its own, and hold the page still under a finger.
for (const type of ["mousedown", "touchstart"]) {
  document.addEventListener(type, (event) => event.target.closest?.("#wheel") && event.stopPropagation(), true);
}

// The wheel as a PNG, on the page's colour, because a clear background hides its labels in most viewers.
tastewheel.on("click", "[data-save-wheel]", async (button) => {
  const plot = document.querySelector("#wheel .js-plotly-plot");
  const [data, layout] = structuredClone([plot.data, plot.layout]);
  layout.paper_bgcolor = getComputedStyle(document.body).backgroundColor;
  layout.margin = { l: 170, r: 170, t: 120, b: 70 };
  layout.title = { text: button.dataset.saveWheel, font: { size: 22 }, y: 0.95 };
  const image = await Plotly.toImage({ data, layout }, { format: "png", width: 900, height: 750, scale: 2 });
  tastewheel.save("tastewheel.png", image);
});
