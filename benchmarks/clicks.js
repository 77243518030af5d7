// Clocks that run inside the page. Each stops just after the frame that shows the result.
(() => {
  const afterFrame = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => scheduler.postTask(() => resolve(performance.now()), { priority: "user-blocking" })),
    );
  const painted = () =>
    new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`Nothing was painted at ${location}.`)), 60_000);
      document.addEventListener("painted", resolve, { once: true });
    });
  const film = (place) => JSON.parse(document.querySelectorAll("#for-row [data-details]")[place].dataset.details).film;
  const rest = async () => {
    for (let frames = 0; frames < 3; frames++) await afterFrame();
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 500 }));
  };

  async function time(act) {
    const reply = painted();
    const start = performance.now();
    act();
    const { detail } = await reply;
    const seconds = ((await afterFrame()) - start) / 1000;
    if (["trouble", "fitting"].includes(detail.page)) throw new Error(document.getElementById(detail.page).textContent);
    benchmark.replies.push(detail);
    await rest();
    return seconds;
  }

  window.benchmark = {
    replies: [],

    // Each user is opened; then two of their themes are selected, and the first is deselected.
    async explore(users) {
      const times = { users: [], clicks: [] };
      for (const [turn, user] of users.entries()) {
        times.users.push(await time(() => tastewheel.set({ user, theme: null })));
        const chips = [...document.querySelectorAll("#explore-labels .label")].map((chip) => chip.id);
        for (const place of [turn, turn + 5, turn]) {
          times.clicks.push(await time(() => document.getElementById(chips[place % chips.length]).click()));
        }
      }
      return times;
    },

    // Each kind of steering is turned on and off again.
    async steer(rounds) {
      const times = {};
      for (let round = 0; round < rounds; round++) {
        const label = document.querySelectorAll("#explore-labels .label")[round].id;
        const kinds = {
          "a theme": () => document.getElementById(label).click(),
          "more like a film": (on) => tastewheel.set({ like: on ? film(round) : null }),
          watchlist: (on) => tastewheel.set({ among: on ? "saved" : null }),
          obscurity: (on) => tastewheel.set({ obscurity: on ? round / rounds : null }),
        };
        for (const [kind, act] of Object.entries(kinds)) {
          for (const on of [true, false]) (times[kind] ??= []).push(await time(() => act(on)));
        }
      }
      return times;
    },

    // One letter after another, each until its options are painted.
    async type(texts) {
      const times = [];
      const input = document.querySelector("[data-search=everything]");
      input.focus();
      for (const text of texts) {
        for (let length = 1; length <= text.length; length++) {
          const start = performance.now();
          input.value = text.slice(0, length);
          input.dispatchEvent(new Event("input", { bubbles: true }));
          const { error } = await input.asked;
          if (error) throw new Error(error);
          times.push(((await afterFrame()) - start) / 1000);
        }
      }
      input.blur();
      return times;
    },

    // The first film of the list is rated, which changes the wheel and the list.
    async rate(rounds) {
      const times = [];
      for (let round = 0; round < rounds; round++) {
        times.push(await time(() => tastewheel.edit("mark", { film: film(0), state: "seen", rating: 4 })));
      }
      return times;
    },

    // The header's links, one after another, with a partner for Together.
    async tour(rounds, partner) {
      const times = {};
      const links = () => [...document.querySelectorAll("#header nav a")];
      for (let turn = 1; turn <= rounds * links().length; turn++) {
        const link = links()[turn % links().length];
        const url = new URL(link.href);
        if (url.pathname === "/together") url.searchParams.set("with", partner);
        (times[link.textContent.trim()] ??= []).push(await time(() => tastewheel.go(url)));
      }
      return times;
    },
  };
})();
