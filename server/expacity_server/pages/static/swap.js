// Putting a fresh page in place of the old one, and keeping what the player did in that.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const idOf = (form) => form?.getAttribute("id"); // `form.id` can be a field of that name.
const words = () => byId("game").dataset; // From parts/script_words.html.
const announce = (text) => { byId("announcer").textContent = text; };

const swap = (() => {
  const twinIn = (root, id) => id && root.querySelector(`#${CSS.escape(id)}`);
  const pulseOf = (game) => {
    const [moves, seats] = game.dataset.pulse?.split(".") ?? [];
    return { moves, seats };
  };

  // A form is "edited" while it holds something that the server has not taken.
  document.addEventListener("input", ({ target }) => target.form?.toggleAttribute("data-edited", true));

  function editsIn(root) {
    const state = ({ name, value, checked, selectionStart, selectionEnd }) => ({ name, value, checked, selectionStart, selectionEnd });
    const fields = (form) => all("textarea, input:not([type=hidden]), [data-carried]", form).map(state);
    return all("form[data-edited]", root).map((form) => [idOf(form), fields(form)]);
  }

  function restore(edits, root) {
    for (const [id, fields] of edits) {
      const form = twinIn(root, id);
      form?.toggleAttribute("data-edited", true);
      for (const { name, value, checked, selectionStart, selectionEnd } of fields) {
        const field = form?.elements[name];
        if (field) Object.assign(field, { value, checked });
        if (selectionStart !== null) field?.setSelectionRange(selectionStart, selectionEnd);
      }
    }
  }

  // Edits outlast a reload too. The tab holds them only for that moment, and for the same seat.
  function keepThroughReload(game) {
    const key = `edits ${game.dataset.page} ${game.dataset.reader}`, kept = sessionStorage.getItem(key);
    sessionStorage.clear();
    addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(editsIn(document))));
    if (!kept || performance.getEntriesByType("navigation")[0]?.type !== "reload") return;
    restore(JSON.parse(kept), game);
    for (const form of all("form[data-edited]")) form.closest("details")?.toggleAttribute("open", true);
  }

  function carryOpened(old, fresh) {
    const boxes = all("details[id]", old).concat(old.matches("details") ? old : []);
    for (const details of boxes) twinIn(fresh, details.id)?.toggleAttribute("open", details.open);
  }

  // A message stands in the form or card that it is about, and else in the dock.
  function place(message, form) {
    const dock = document.querySelector(".dock"), actions = dock.querySelector(".actions");
    if (form && !form.matches("#move")) form.append(message);
    else if (actions) actions.after(message);
    else dock.prepend(message);
  }

  function reveal(news) {
    for (let box = news.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
    news.scrollIntoView({ block: "nearest" });
    if (news.matches("[tabindex]")) news.focus({ preventScroll: true });
    announce(news.textContent);
  }

  function refocus(focused) {
    const section = byId(focused.closest("details.card")?.id), same = byId(idOf(focused));
    const next = (!same?.disabled && same) || section?.querySelector("summary") || byId("prompt");
    next.focus({ preventScroll: true });
  }

  function keepingTheMap(change) {
    const centre = cityMap.centre();
    change();
    cityMap.look(centre);
  }

  function replaceAll(old, fresh) {
    const focused = old.contains(document.activeElement) && document.activeElement;
    const scrolled = old.querySelector(".side").scrollTop;
    carryOpened(old, fresh);
    restore(editsIn(old), fresh);
    keepingTheMap(() => old.replaceWith(fresh));
    cityMap.revealLit();
    fresh.querySelector(".side").scrollTop = scrolled;
    if (focused) refocus(focused);
    const hasMoved = pulseOf(old).moves !== pulseOf(fresh).moves;
    document.dispatchEvent(new CustomEvent("swapped", { detail: { old, hasMoved } }));
    const told = fresh.querySelector(".change") ?? (old.dataset.version !== fresh.dataset.version && fresh.querySelector(".told"));
    if (hasMoved) announce(`${told?.textContent ?? ""} ${byId("prompt").textContent}`);
  }

  // Only the elements that the page names in `data-parts`, so that all else stays under the hand.
  function replaceParts(old, fresh) {
    keepingTheMap(() => {
      for (const id of old.dataset.parts.split(" ")) {
        const part = byId(id), twin = twinIn(fresh, id);
        if (!part || !twin) continue;
        carryOpened(part, fresh);
        part.replaceWith(twin);
      }
    });
  }

  // The answer to a form that the player sent.
  function answer(page, formId, cardId) {
    const old = byId("game"), fresh = page.getElementById("game");
    replaceAll(old, fresh);
    document.title = page.title;
    const form = twinIn(fresh, formId), message = fresh.querySelector(".dock > .message");
    if ("echo" in fresh.dataset) form?.toggleAttribute("data-edited", true);
    if (message) place(message, form ?? twinIn(fresh, cardId));
    const news = byId("fault") ?? fresh.querySelector("[autofocus]");
    if (news) reveal(news);
    else if (form?.elements.version) byId("prompt").scrollIntoView({ block: "nearest" });
  }

  const isBeingRead = () => byId("game").querySelector("#hints, #previewed, dialog[open]");

  // What others have done. Unless the position has changed, it spares whatever is being read.
  function refresh(page) {
    const old = byId("game"), fresh = page.getElementById("game");
    const was = pulseOf(old), now = pulseOf(fresh);
    if (was.moves === now.moves && (was.seats === now.seats || isBeingRead())) {
      const latest = () => all("#remarks li p").at(-1)?.textContent, before = latest();
      replaceParts(old, fresh);
      old.dataset.pulse = [was.moves, was.seats, fresh.dataset.pulse.split(".")[2]].join(".");
      if (latest() && latest() !== before) announce(latest());
      return;
    }
    const refusals = all(".message.bad", old).map((message) => [message, idOf(message.closest("form"))]);
    replaceAll(old, fresh);
    document.title = page.title;
    for (const [message, formId] of refusals) {
      const form = twinIn(fresh, formId);
      if (form || was.moves === now.moves) place(message, form);
    }
  }

  // Another turn of the history.
  function turn(page) {
    replaceParts(byId("game"), page.getElementById("game"));
    document.title = page.title;
    announce(`${byId("prompt").textContent} ${byId("told").textContent}`);
  }

  function complain(text, formId, retry) {
    all("#game .message").forEach((old) => old.remove());
    const message = Object.assign(document.createElement("p"), { className: "message bad", textContent: text });
    message.setAttribute("role", "alert");
    if (retry) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: words().sayTryAgain });
      button.addEventListener("click", () => { message.remove(); retry(); });
      message.append(" ", button);
    }
    place(message, twinIn(document, formId));
    reveal(message);
  }

  try {
    if (byId("game")) keepThroughReload(byId("game"));
  } catch {
    // A browser may forbid storage, and the page works without.
  }
  return { answer, refresh, turn, complain, isBeingRead };
})();
