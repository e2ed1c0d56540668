// The picture. ipycanvas paints each still once; this only places, moves, scales and fades those pictures.

const SHARPNESS = 2; // canvas pixels to a page pixel
const HURRY = 0.05; // seconds left to a film when another follows it
const EASES = {
  linear: (t) => t,
  in: (t) => t ** 3,
  out: (t) => 1 - (1 - t) ** 2,
  pop: (t) => t * t * (3.2 * t - 2.2), // a little the wrong way first
  bounce: (t) => (t < 0.78 ? (t / 0.78) ** 2 : 1 - 0.06 * Math.sin((Math.PI * (t - 0.78)) / 0.22)),
};
const fullPose = ([x = 0, y = 0, size = 1, opacity = 1] = []) => [x, y, size, opacity];
const blend = (from, to, share) => from.map((value, index) => value + (to[index] - value) * share);

class Screen {
  constructor(canvas, onCaption) {
    Object.assign(this, { canvas, onCaption, context: canvas.getContext("2d"), pictures: new Map(), reel: [] });
    this.hand = {}; // what the pointer is doing to the grid: { hover, marks, slide }
  }

  resize([width, height, zoom, background]) {
    Object.assign(this, { width, height, background, scale: SHARPNESS * zoom });
    Object.assign(this.canvas, { width: Math.round(width * this.scale), height: Math.round(height * this.scale) });
    this.canvas.style.width = `${Math.round(width * zoom)}px`;
  }

  // For each new picture, ipycanvas is lent a new canvas, on which it carries out the commands that its Python half made.
  async paint(queue, { size, pictures }, bytes) {
    if (size) this.resize(size);
    let at = 0;
    for (const { number, box, background, commands, sizes } of pictures) {
      const [left, top] = box.map((side) => Math.floor(side * this.scale));
      const [width, height] = box.slice(2).map((side) => Math.ceil(side * this.scale) + 1);
      const image = Object.assign(document.createElement("canvas"), { width, height });
      const context = image.getContext("2d");
      if (background) Object.assign(context, { fillStyle: background }).fillRect(0, 0, width, height);
      context.setTransform(this.scale, 0, 0, this.scale, -left, -top);
      queue.currentCanvas.ctx = context;
      const arrays = sizes.map((length) => new DataView(bytes.slice(at, (at += length)).buffer));
      await queue.processCommand(commands, arrays);
      this.pictures.set(number, { image, left, top });
    }
  }

  show({ rest, film = [], follows, dropped }) {
    const cast = (shot) => ({
      ...shot,
      done: 0,
      layers: shot.layers.map(([number, start, end, ease]) => [
        this.pictures.get(number),
        fullPose(start),
        end && fullPose(end),
        EASES[ease],
      ]),
    });
    this.advance();
    if (follows) {
      const soft = this.reel.filter((shot) => !shot.is_firm);
      const left = soft.reduce((sum, shot) => sum + shot.seconds * (1 - shot.done), 0);
      for (const shot of soft) shot.seconds *= Math.min(1, HURRY / left);
    } else if (rest || film.length) this.reel = [];
    if (rest) this.rest = cast(rest);
    if (rest?.grid) for (const name of ["hover", "mark"]) rest.grid[name] = this.pictures.get(rest.grid[name]);
    if (!this.reel.length) this.clock -= 20; // a little way in, so that the very first frame answers the input
    this.reel.push(...film.map(cast));
    for (const number of dropped) this.pictures.delete(number);
    this.draw();
  }

  advance() {
    const now = performance.now();
    let seconds = (now - this.clock) / 1000;
    this.clock = now;
    for (let shot; (shot = this.reel[0]); this.reel.shift()) {
      shot.done += seconds / shot.seconds;
      if (shot.done < 1) break;
      seconds = (shot.done - 1) * shot.seconds;
    }
  }

  redraw() {
    this.request ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    if (!this.rest) return;
    this.advance();
    const shot = this.reel[0] ?? this.rest;
    const grid = shot.grid;
    this.camera = blend(...shot.cameras, shot.done).map((side) => Math.round(side * this.scale));
    Object.assign(this.context, { globalAlpha: 1, fillStyle: this.background });
    this.context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    for (const [picture, start, end, ease] of shot.layers) {
      this.place(picture, end ? blend(start, end, ease(shot.done)) : grid?.swaps ? this.handled(start) : start);
    }
    if (grid) {
      const { hover, marks = grid.chosen ? [grid.chosen] : [] } = this.hand;
      if (hover && !this.hand.slide) this.place(grid.hover, this.poseOf(hover));
      for (const cell of marks) this.place(grid.mark, this.handled(this.poseOf(cell)));
    }
    this.onCaption(this.reel[0]);
    if (this.reel.length) this.redraw();
  }

  place({ image, left, top }, [x, y, size, opacity]) {
    if (size <= 0 || opacity <= 0) return;
    this.context.globalAlpha = Math.min(opacity, 1);
    const across = Math.round(x * this.scale) + left * size - this.camera[0];
    const down = Math.round(y * this.scale) + top * size - this.camera[1];
    this.context.drawImage(image, across, down, image.width * size, image.height * size);
  }

  poseOf([row, col]) {
    const { corner, unit } = this.rest.grid;
    return [corner[0] + (col + 0.5) * unit, corner[1] + (row + 0.5) * unit, 1, 1];
  }

  // Whatever stands on one of the two cells that are being dragged goes with the hand.
  handled(pose) {
    if (!this.hand.slide) return pose;
    const [from, to] = this.hand.slide.slice(0, 2).map((cell) => this.poseOf(cell));
    const isOn = ([x, y]) => Math.hypot(x - pose[0], y - pose[1]) < 1;
    return isOn(from) || isOn(to) ? blend(pose, isOn(from) ? to : from, this.hand.slide[2]) : pose;
  }
}
