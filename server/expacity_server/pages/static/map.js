// Panning, zooming and walking the city. The browser's own scrolling does the panning.
"use strict";

const cityMap = (() => {
  // In pixels for each unit of the drawing, in which a tile is 100 wide.
  const TAPPABLE = 0.48, ROOMY = 1.3, CLOSEST = 2.2;
  const DRAG_PIXELS = 6;
  const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  const frame = () => document.getElementById("map");
  const city = () => document.getElementById("city");
  const box = () => city().viewBox.baseVal;
  const fitting = () =>
    Math.min(frame().clientWidth / box().width, frame().clientHeight / box().height, ROOMY);

  let scale = 1;
  let chosen = false; // Until the player zooms, the scale follows the city as it grows.

  function middle() {
    const { left, top, width, height } = frame().getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }

  function pointUnder(pixel) {
    const { left, top } = city().getBoundingClientRect();
    return { x: box().x + (pixel.x - left) / scale, y: box().y + (pixel.y - top) / scale };
  }

  function show(wanted, point, pixel = middle()) {
    scale = Math.max(fitting(), Math.min(wanted, CLOSEST));
    city().style.width = `${Math.floor(box().width * scale)}px`;
    city().style.height = `${Math.floor(box().height * scale)}px`;
    const now = pointUnder(pixel);
    frame().scrollBy((point.x - now.x) * scale, (point.y - now.y) * scale);
    pointToLit();
  }

  function zoom(factor, pixel = middle()) {
    chosen = true;
    show(scale * factor, pointUnder(pixel), pixel);
  }

  const centreOf = (cell) => ({ x: +cell.dataset.x + 50, y: +cell.dataset.y + 50 });

  function look(point) {
    const usual = document.querySelector(".tag") ? 0 : TAPPABLE; // A review's two turns lie anywhere.
    if (frame()) show(chosen ? scale : usual, point);
  }

  function amongLastMoves() {
    const points = [...document.querySelectorAll(".last")].map((star) => centreOf(star.parentNode));
    const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    return points.length ? { x: mean("x"), y: mean("y") } : { x: 50, y: 50 };
  }

  // The lit places, nearest first, each with how far it is to every side. The map's edge is at 0.5.
  function litPlaces() {
    const here = pointUnder(middle());
    return [...document.querySelectorAll(".cell.lit")].map(centreOf).map((point) => {
      const east = (point.x - here.x) * scale / frame().clientWidth;
      const south = (point.y - here.y) * scale / frame().clientHeight;
      return { point, east, south, west: -east, north: -south, far: Math.max(Math.abs(east), Math.abs(south)) };
    }).sort((a, b) => a.far - b.far);
  }

  function pointToLit() {
    const lit = litPlaces();
    for (const arrow of document.querySelectorAll(".beyond")) {
      arrow.hidden = !lit.some((place) => place[arrow.dataset.way] > 0.5);
    }
  }

  // Pan only if the player would otherwise see no place to tap.
  function revealLit() {
    if (!frame()) return;
    const [nearest] = litPlaces();
    if (nearest?.far > 0.5) look(nearest.point);
    pointToLit();
  }

  function neighbour(cell, [east, south]) {
    const from = centreOf(cell);
    const distance = (other) => {
      const x = centreOf(other).x - from.x, y = centreOf(other).y - from.y;
      const ahead = x * east + y * south;
      return ahead > 0 ? ahead + 3 * Math.abs(x * south + y * east) : Infinity;
    };
    const ahead = [...city().querySelectorAll(".cell")].filter((each) => distance(each) < Infinity);
    return ahead.sort((a, b) => distance(a) - distance(b))[0];
  }

  const onMap = (event) => event.target.closest?.("#map");

  document.addEventListener("keydown", (event) => {
    if (!onMap(event) || !WAYS[event.key]) return;
    event.preventDefault();
    const cell = event.target.closest(".cell");
    const first = document.querySelector(".cell.lit") ?? document.getElementById("at-0");
    (cell ? neighbour(cell, WAYS[event.key]) : first)?.focus();
  });

  let dragged = 0;
  document.addEventListener("pointerdown", () => { dragged = 0; });
  document.addEventListener("pointermove", (event) => {
    if (!onMap(event) || event.pointerType !== "mouse" || event.buttons !== 1) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    frame().scrollBy(-event.movementX, -event.movementY);
  });
  document.addEventListener("click", (event) => {
    if (onMap(event) && event.detail && dragged > DRAG_PIXELS) event.stopPropagation();
    const factor = { "zoom-in": 1.4, "zoom-out": 1 / 1.4, "zoom-fit": 0 }[event.target.closest("button")?.id];
    if (factor !== undefined) zoom(factor);
    const way = event.target.closest(".beyond")?.dataset.way;
    const beyond = way && litPlaces().find((place) => place[way] > 0.5);
    if (beyond) look(beyond.point);
  }, true);
  document.addEventListener("scroll", (event) => event.target === frame() && pointToLit(), true);

  // A touchpad's pinch arrives as a wheel with the control key.
  document.addEventListener("wheel", (event) => {
    if (!onMap(event) || !event.ctrlKey) return;
    event.preventDefault();
    const notches = Math.max(-30, Math.min(event.deltaY, 30));
    zoom(Math.exp(-notches / 100), { x: event.clientX, y: event.clientY });
  }, { passive: false });

  let spread = 0;
  document.addEventListener("touchstart", () => { spread = 0; });
  document.addEventListener("touchmove", (event) => {
    if (!onMap(event) || event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [a, b] = event.touches;
    const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (spread) zoom(now / spread, { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 });
    spread = now;
  }, { passive: false });

  const centre = () => frame() && pointUnder(middle());
  addEventListener("resize", () => look(centre()));
  document.documentElement.classList.add("script");
  look(amongLastMoves());
  revealLit();
  return { centre, look, revealLit };
})();
