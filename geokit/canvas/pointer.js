// Mouse, pen and touch. On a scene with a grid the page answers at once, and the kernel's frame then has the last word.

const COMMIT = 0.4; // the share of a cell that a drag must cover to be a swap

function watchPointer(screen, input, signal) {
  const { canvas } = screen;
  const listen = (type, handler) => canvas.addEventListener(type, (event) => event.isPrimary && handler(event), { signal });
  let press = null;

  function pointOf(event) {
    const box = canvas.getBoundingClientRect();
    return [((event.clientX - box.left) / box.width) * screen.width, ((event.clientY - box.top) / box.height) * screen.height];
  }
  const onGrid = (cell) => (cell.every((index, axis) => index >= 0 && index < screen.rest.grid.shape[axis]) ? cell : null);
  function cellAt([x, y]) {
    const grid = screen.rest?.grid;
    return grid ? onGrid([y - grid.corner[1], x - grid.corner[0]].map((side) => Math.floor(side / grid.unit))) : null;
  }
  function feel(change) {
    const before = JSON.stringify(screen.hand);
    if (JSON.stringify(Object.assign(screen.hand, change)) !== before) screen.redraw();
  }

  // How far the drag has gone from where it began, towards which neighbour.
  function slideTo([x, y]) {
    if (!press.cell || !screen.rest.grid) return;
    const [down, across] = [y - press.point[1], x - press.point[0]].map((side) => side / screen.rest.grid.unit);
    const [row, col] = press.cell;
    const near = onGrid(Math.abs(down) > Math.abs(across) ? [row + Math.sign(down), col] : [row, col + Math.sign(across)]);
    const share = Math.min(Math.max(Math.abs(down), Math.abs(across)), 1);
    return near && share > 0.1 ? [press.cell, near, share] : undefined;
  }
  function letGo(...message) {
    press = null;
    screen.isHeld = false;
    if (message.length) input(...message);
    else feel({ marks: undefined, slide: undefined });
  }

  listen("pointerdown", (event) => {
    if (event.button || !screen.rest) return;
    canvas.setPointerCapture(event.pointerId);
    const point = pointOf(event);
    const cell = cellAt(point);
    press = { point, cell, swaps: screen.rest.grid?.swaps, sentAt: 0 };
    screen.isHeld = press.swaps;
    if (press.swaps) screen.reel = [];
    else input("press", ...point);
    screen.redraw();
    feel({ marks: cell ? [cell] : undefined, slide: undefined });
  });
  listen("pointermove", (event) => {
    const point = pointOf(event);
    const cell = cellAt(point);
    feel({ hover: event.pointerType === "touch" ? null : cell });
    if (press?.swaps) {
      const slide = slideTo(point);
      feel({ slide });
      if (slide?.[2] === 1) letGo("swap", ...slide);
    } else if (press && event.timeStamp - press.sentAt >= 30) {
      press.sentAt = event.timeStamp;
      if (cell) feel({ marks: [...(screen.hand.marks ?? []), cell] });
      input("drag", ...point);
    }
  });
  listen("pointerup", (event) => {
    if (!press) return;
    if (!press.swaps) return letGo("release", ...pointOf(event));
    const slide = slideTo(pointOf(event));
    if (slide?.[2] >= COMMIT) {
      feel({ slide });
      return letGo("swap", ...slide);
    }
    const unchooses = String(screen.rest.grid?.chosen) === String(press.cell);
    feel({ slide: undefined, marks: press.cell && !unchooses ? [press.cell] : [] });
    letGo("tap", press.cell);
  });
  listen("pointercancel", () => letGo());
  listen("pointerleave", () => feel({ hover: null }));
}
