// Turning taps into orders. The server decides everything: it lists the legal orders on each
// place, and each answer is the whole page again.
"use strict";

(() => {
  const SECOND_TAP_MS = 500;

  let finger = null; // Where the last tap or click was, and on what.

  function addEntropy() {
    for (const field of all("input[name=entropy]")) {
      field.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    }
  }

  // What has just come under the finger takes no tap for a moment: that would be a second one.
  function wardOffSecondTap() {
    const under = finger && document.elementFromPoint(finger.x, finger.y)?.closest("button:enabled, .cell.lit");
    if (!under || (under.matches("button[id]") && under.id === finger.id)) return;
    const ward = (isOn) => under.toggleAttribute(under.matches("button") ? "disabled" : "data-warded", isOn);
    ward(true);
    setTimeout(() => ward(false), SECOND_TAP_MS);
  }

  function ask(dialog) {
    byId(dialog).showModal();
    wardOffSecondTap();
  }

  const send = (...request) => line.send(...request).then(wardOffSecondTap);
  const heldIn = (root) => root.querySelector("[aria-pressed=true]")?.dataset.tile;

  function zoning(cell, tile) {
    return cell.dataset.orders?.split(";").find((order) => order.startsWith(`zone ${tile} `));
  }

  function pick(button) {
    for (const tile of all("[data-tile]")) tile.setAttribute("aria-pressed", tile === button);
    for (const cell of all(".free-place")) {
      cell.classList.toggle("lit", Boolean(zoning(cell, button?.dataset.tile)));
    }
    cityMap.revealLit();
  }

  function tap(cell) {
    const isFree = cell.classList.contains("free-place");
    const order = isFree ? zoning(cell, heldIn(document)) : cell.dataset.orders;
    if (order?.startsWith("roof ")) {
      ask(`roof-${cell.dataset.at}`);
    } else if (order) {
      const form = byId("move");
      send(form, form.action, [...new FormData(form), ["tap", order]]);
    } else if (cell.dataset.orders) {
      announce(words().sayPickTile);
      caption(cell, { text: words().sayPickTile, isTapped: true });
    } else {
      caption(cell, { isTapped: true });
    }
  }

  // It stands on the half of the map that the place is not on. One that a tap opened, a tap closes.
  function caption(cell, { text = cell?.getAttribute("aria-label"), isTapped = false } = {}) {
    const middle = (element) => element.getBoundingClientRect().top + element.getBoundingClientRect().height / 2;
    const box = byId("caption");
    box.textContent = text ?? "";
    box.classList.toggle("low", Boolean(cell) && middle(cell) < middle(byId("map")));
    box.classList.toggle("tapped", isTapped);
  }

  // The slider is moved at once, so that quick taps add up.
  function step(by) {
    const slider = byId("turn");
    slider.valueAsNumber += by;
    line.turnTo(`${slider.form.action}?turn=${slider.value}`);
  }

  document.addEventListener("click", (event) => {
    const { clientX: x, clientY: y } = event;
    finger = event.detail ? { x, y, id: event.target.closest("button")?.id } : null;
    if (event.target.id === "caption") return caption(null);
    const target = event.target.closest("[data-tile], .cell, [data-step], [data-asks]");
    if (!target) return;
    if (target.matches(".cell")) return tap(target);
    event.preventDefault();
    if (target.matches("[data-step]")) return step(+target.dataset.step);
    if (target.matches("[data-asks]")) return ask(target.dataset.asks);
    pick(target);
    announce(words().sayPickPlace);
    if (!event.detail) document.querySelector(".cell.lit")?.focus(); // It was the keyboard.
  });

  document.addEventListener("keydown", (event) => {
    finger = null;
    if (!event.target.matches(".cell") || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    tap(event.target);
  });

  for (const type of ["focusin", "pointerover"]) {
    document.addEventListener(type, ({ target, pointerType }) => {
      const isPointedAt = pointerType ? pointerType === "mouse" : !finger && target.matches(":focus-visible");
      if (isPointedAt && byId("caption")) caption(target.closest(".cell"));
    });
  }

  document.addEventListener("change", (event) => event.target.id === "turn" && step(0));

  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (!form.closest("#game") || form.method !== "post") return;
    event.preventDefault();
    document.querySelector("dialog[open]")?.close();
    const fields = [...new FormData(form)];
    if (submitter?.name) fields.push([submitter.name, submitter.value]);
    send(form, submitter?.getAttribute("formaction") ?? form.action, fields);
  });

  document.addEventListener("swapped", ({ detail: { old, hasMoved } }) => {
    addEntropy();
    if (heldIn(old) && !hasMoved) pick(all("[data-tile]").find((tile) => tile.dataset.tile === heldIn(old)));
  });

  addEntropy();
})();
