// The line to the server: one request at a time, none for ever, and a watch for the rivals' moves.
"use strict";

const line = (() => {
  const QUICK_MS = 400, SLOW_MS = 5000, SIGN_MS = 500, PATIENCE_MS = 10_000;

  let pending = null; // The request under way. The player's own comes before a refresh.
  let pause = QUICK_MS;
  let timer;

  async function get(url, body, request = new AbortController()) {
    const limit = setTimeout(() => request.abort(), PATIENCE_MS);
    try {
      const answer = await fetch(url, { method: body ? "POST" : "GET", body, signal: request.signal });
      return { answer, text: await answer.text() };
    } catch {
      return null;
    } finally {
      clearTimeout(limit);
    }
  }

  function showWaiting(isWaiting) {
    byId("waiting").textContent = isWaiting ? words().sayWaiting : "";
  }

  // Gives the fresh page to `show`, or says to `fail` why there is none.
  async function load(url, body, show, fail) {
    pending?.request.abort();
    const own = pending = { request: new AbortController(), body };
    const sign = fail && setTimeout(() => showWaiting(pending === own), SIGN_MS);
    byId("game").setAttribute("aria-busy", Boolean(body));
    const got = await get(url, body, own.request);
    clearTimeout(sign);
    if (pending !== own) return;
    pending = null;
    showWaiting(false);
    byId("game").setAttribute("aria-busy", false);
    if (!got) return fail?.(words().sayNoAnswer, true);
    const page = new DOMParser().parseFromString(got.text, "text/html"), fresh = page.getElementById("game");
    if (fresh && fresh.dataset.page === byId("game").dataset.page) show(page);
    else if (got.answer.redirected) location.assign(got.answer.url);
    else if (got.answer.status === 401) location.assign(page.querySelector("[data-address]").dataset.address);
    else fail?.(page.querySelector("[role=alert]")?.textContent ?? words().sayServerDown, got.answer.status >= 500);
  }

  function send(form, url, fields) {
    if (pending?.body) return Promise.resolve(showWaiting(true)); // So it is seen why this tap does nothing.
    const id = idOf(form), card = form.closest("details.card")?.id, wasEdited = form.hasAttribute("data-edited");
    const mark = (isEdited) => (byId(id) ?? form).toggleAttribute("data-edited", isEdited);
    mark(false);
    return load(url, new URLSearchParams(fields), (page) => swap.answer(page, id, card), (why, mayPass) => {
      if (wasEdited) mark(true);
      // What was edited since goes as it stands now.
      const again = () => send(byId(id) ?? form, url, fields.map(([name, value]) => {
        const field = byId(id)?.elements[name];
        return [name, ["text", "textarea"].includes(field?.type) ? field.value : value];
      }));
      swap.complain(why, id, mayPass && again);
    });
  }

  function turnTo(url) {
    history.replaceState(null, "", url);
    load(url, undefined, swap.turn, (why, mayPass) => swap.complain(why, null, mayPass && (() => turnTo(url))));
  }

  // Ask soon after a change, since a bot answers at once, and then ever more rarely.
  function watch(after) {
    clearTimeout(timer);
    pause = after;
    if (byId("game")?.dataset.pulse) timer = setTimeout(look, pause);
  }

  let fetched; // The pulse for which the page was last loaded. A change of seats waits for a reader.
  async function look() {
    const { page, pulse } = byId("game").dataset;
    if (!document.hidden && !pending) {
      const got = await get(`${page}/pulse`);
      if ([401, 404].includes(got?.answer.status)) return swap.complain(words().sayGone);
      const isCurrent = !pending && pulse === byId("game").dataset.pulse;
      const isPutOff = got?.text === fetched && swap.isBeingRead();
      if (got?.answer.ok && got.text !== pulse && isCurrent && !isPutOff) {
        await load(page, undefined, (fresh) => { fetched = got.text; swap.refresh(fresh); });
      }
    }
    watch(Math.min(pause * 1.5, SLOW_MS));
  }

  document.addEventListener("swapped", () => watch(QUICK_MS));
  document.addEventListener("visibilitychange", () => watch(QUICK_MS / 4));
  watch(QUICK_MS);
  return { send, turnTo };
})();
