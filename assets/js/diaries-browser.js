// Diaries in IndexedDB, for everyone but the server's owner. A write is one transaction, so one that fails changes
// nothing. diaries-disk.js has the same three functions.
(() => {
  const answered = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const opened = (async () => {
    const request = indexedDB.open("tastewheel", 1);
    request.onupgradeneeded = () => ["heads", "documents"].map((name) => request.result.createObjectStore(name));
    return answered(request);
  })();

  async function transact(mode, work) {
    const transaction = (await opened).transaction(["heads", "documents"], mode);
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const working = work(transaction.objectStore("heads"), transaction.objectStore("documents"));
    const [result] = await Promise.all([working, ended]);
    return result;
  }

  const randomId = () => [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, 0)).join("");
  const isSample = (text) => String(text).includes('"sample":true');

  // The twin of patched_json in core/history/document.py. Both pass tests/history/patches.json.
  tastewheel.patched = (diary, patch) => {
    const result = { ...diary, name: patch.name ?? diary.name };
    for (const part of ["films", "removed", "topics"].filter((part) => part in patch)) {
      result[part] = { ...diary[part], ...patch[part] };
      for (const [key, record] of Object.entries(patch[part])) if (record === null) delete result[part][key];
    }
    return result;
  };

  tastewheel.inBrowser = {
    // Each diary's {id, name, sample, revision}. The heads that version 0.1.0 wrote lack `sample`.
    heads: () =>
      transact("readonly", async (heads, documents) => {
        const complete = async (head) => ({ ...head, sample: head.sample ?? isSample(await answered(documents.get(head.id))) });
        return Promise.all((await answered(heads.getAll())).map(complete));
      }),

    // The head and the JSON text of one revision.
    read: (id) =>
      transact("readonly", async (heads, documents) => ({
        head: await answered(heads.get(id)),
        text: await answered(documents.get(id)),
      })),

    // Stores `text` or applies `patch` or, with neither, deletes. Gives {head}, or {stale} if `base` is not its revision.
    write: ({ id, base, name, text, patch }) =>
      transact("readwrite", async (heads, documents) => {
        if (((await answered(heads.get(id)))?.revision ?? null) !== base) return { stale: true };
        if (patch) {
          const diary = tastewheel.patched(JSON.parse(await answered(documents.get(id))), patch);
          name = diary.name;
          text = JSON.stringify(diary);
        }
        if (text === undefined) {
          documents.delete(id);
          heads.delete(id);
          return { head: null };
        }
        const head = { id, name, sample: isSample(text), revision: randomId() };
        documents.put(text, id);
        heads.put(head, id);
        return { head };
      }),
  };
})();
