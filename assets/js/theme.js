// Runs before the first paint, so that the page never flashes in the other theme.
try {
  document.documentElement.dataset.theme = localStorage.getItem("tastewheel.theme") === "light" ? "light" : "dark";
} catch {
  document.documentElement.dataset.theme = "dark"; // storage is blocked
}
