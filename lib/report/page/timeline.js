// Draws the tracks of one region on a canvas as wide as the window, so that the work of a frame
// does not grow with the zoom.
"use strict";

// In the order of Kind, in lib/isa/opcode.h.
const UNITS = [
  null,
  {lane: "Scalar, other", colour: "#8b95a5"},
  {lane: "Vector", colour: "#7b61c9"},
  {lane: "Transcendental", colour: "#c05fb0"},
  {lane: "Matrix", colour: "#2563b8"},
  {lane: "LDS", colour: "#12927f", queued: true},
  {lane: "Global memory", colour: "#5c9427", queued: true},
  {lane: "Scalar, other", colour: "#5f6b7d"},
  {lane: "Scalar, other", colour: "#a9b1bd"},
];
const LANES = ["Matrix", "Vector", "Transcendental", "LDS", "Global memory", "Scalar, other"];
// In the order of Stall, in lib/machine/observer.h.
const STALL_COLOURS = ["#9aa3b1", "#b9cdea", "#cdb8ea", "#8a5a2b", "#4b5563", "#f5c542", "#f08a24",
                       "#f4a3b4", "#d62f3a", "#1c2330", "#3fb8d4", "#7a8f3a"];
const HOLDER_COLOUR = "#e11d48";
const GUTTER = 112, MARGIN = 14, HEAD = 26, LANE = 19, CURVE = 46, AXIS = 20, CLOSEST = 8;

// An access leaves the wave at once and waits in a queue; its unit's work is drawn pale behind it.
const barWidth = ({kind, hold, busy}) => UNITS[kind]?.queued ? hold : Math.max(hold, busy);

class Timeline {
  // `onPick` gets a node and its track. `onPoint` gets the words for what the pointer is over.
  constructor(scroller, onPick, onPoint) {
    this.scroller = scroller;
    this.canvas = scroller.querySelector("canvas");
    this.pen = this.canvas.getContext("2d");
    scroller.addEventListener("scroll", () => this.draw());
    window.addEventListener("resize", () => this.region && this.zoom(1, 0));
    this.canvas.addEventListener("click", event => onPick(this.nodeAt(event), this.trackAt(event)));
    this.canvas.addEventListener("mousemove", event => {
      this.canvas.title = this.region.nodes[this.nodeAt(event)]?.text ?? "";
      onPoint(this.registersAt(event));
    });
    this.canvas.addEventListener("wheel", event => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8, event.offsetX - GUTTER);
    }, {passive: false});
  }

  show(region) {
    this.region = region;
    const used = new Set(region.nodes.map(node => UNITS[node.kind]?.lane));
    this.lanes = [...LANES.filter(lane => used.has(lane)), "Stalls"];
    this.clocks = Math.max(1, ...region.tracks.map(track => track.clocks));
    this.peak = Math.max(0, ...region.tracks.map(track => track.peak));
    this.trackHeight = HEAD + LANE * this.lanes.length + (this.peak ? CURVE : 0) + 6;
    this.highlight(null, []);
    this.zoom(0);
  }

  // `node` is outlined and joined to its neighbours, and so is what holds it up. All else but
  // `others` fades. `track` is the one that it was picked on.
  highlight(node, others, track = 0) {
    this.picked = node;
    this.pickedTrack = track;
    this.bright = new Set(node === null ? others : [node, ...others]);
    if (this.scale) this.draw();
  }

  // The instruction that the picked one stalls for on that track, or null.
  holder(track) {
    const issue = track.issueOf[this.picked];
    return issue && issue.clock > issue.ready ? issue.blocker : null;
  }

  get room() { return Math.max(1, this.scroller.clientWidth - GUTTER - MARGIN); }
  x(clock) { return GUTTER + clock * this.scale - this.left; }
  y(track, lane) { return track * this.trackHeight + HEAD + LANE * this.lanes.indexOf(lane); }

  // Keeps the clock at pixel `anchor` in its place. With none, the pick goes to the middle. A factor
  // of 0 fits the whole trip.
  zoom(factor, anchor) {
    const old = this.scale ?? 1;
    const pick = anchor === undefined && this.region.tracks[this.pickedTrack].issueOf[this.picked];
    anchor ??= this.room / 2;
    const clock = pick ? pick.clock : (this.scroller.scrollLeft + anchor) / old;
    this.scale = Math.max(this.room / this.clocks, Math.min(old * factor, CLOSEST));
    this.canvas.parentElement.style.width = `${GUTTER + this.clocks * this.scale + MARGIN}px`;
    this.scroller.scrollLeft = clock * this.scale - anchor;
    this.draw();
  }

  // A stall that is partly in view counts, so that a click on one moves nothing.
  reveal({ready, clock, width}) {
    const offset = at => at * this.scale - this.scroller.scrollLeft;
    if (offset(clock + width) < 0 || offset(ready) > this.room)
      this.scroller.scrollLeft += offset(clock) - this.room / 2;
  }

  trackAt({offsetY}) {
    return Math.min(Math.floor(offsetY / this.trackHeight), this.region.tracks.length - 1);
  }

  registersAt(event) {
    const track = this.region.tracks[this.trackAt(event)];
    const clock = Math.round((event.offsetX - GUTTER + this.left) / this.scale);
    const issue = track.issues.findLast(other => other.clock <= clock);
    return issue && this.peak && clock <= track.clocks
      ? `${track.title}, clock ${clock}: ${issue.registers} vector registers live` : null;
  }

  // The instruction in the lane under the pointer that issues, or stalls, nearest to it.
  nodeAt({offsetX, offsetY}) {
    const track = this.region.tracks[Math.floor(offsetY / this.trackHeight)];
    const lane = this.lanes[Math.floor((offsetY % this.trackHeight - HEAD) / LANE)];
    let best = null, least = 12;
    for (const issue of track?.issues ?? []) {
      const stalls = lane === "Stalls";
      const own = UNITS[this.region.nodes[issue.node].kind]?.lane;
      if (stalls ? issue.clock <= issue.ready : own !== lane) continue;
      const [from, to] = stalls ? [issue.ready, issue.clock]
                                : [issue.clock, issue.clock + issue.width];
      const distance = Math.max(0, this.x(from) - offsetX, offsetX - this.x(to));
      if (distance <= least) [best, least] = [issue.node, distance];
    }
    return best;
  }

  box(from, to, y, height, colour) {
    const left = this.x(from), width = (to - from) * this.scale;
    if (left + width < GUTTER || left > GUTTER + this.room + MARGIN) return;
    this.pen.fillStyle = colour;
    this.pen.fillRect(left, y, width > 3 ? width - 1 : Math.max(width, 1), height);
  }

  label(text, x, y, align = "left", bold = false) {
    this.pen.font = `${bold ? "bold 13px" : "12px"} system-ui, sans-serif`;
    this.pen.fillStyle = bold ? "#1c2330" : "#626c7c";
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }

  line(x1, y1, x2, y2, colour, dashes = []) {
    const pen = this.pen;
    pen.strokeStyle = colour;
    pen.setLineDash(dashes);
    pen.beginPath();
    pen.moveTo(x1, y1);
    pen.lineTo(x2, y2);
    pen.stroke();
    pen.setLineDash([]);
  }

  drawLanes(track, index) {
    for (const lane of this.lanes)
      this.box(0, track.clocks, this.y(index, lane), LANE - 3, "#f1f3f7");
    const free = new Map();
    for (const {node, clock} of track.issues) {
      const {kind, busy} = this.region.nodes[node], unit = UNITS[kind];
      if (!unit?.queued) continue;
      const start = Math.min(Math.max(clock, free.get(unit) ?? 0), track.clocks);
      free.set(unit, Math.min(start + busy, track.clocks));
      this.box(start, free.get(unit), this.y(index, unit.lane), LANE - 3, `${unit.colour}40`);
    }
  }

  drawIssues(track, index) {
    const holder = this.holder(track);
    for (const issue of track.issues) {
      const unit = UNITS[this.region.nodes[issue.node].kind];
      this.pen.globalAlpha = !this.bright.size || this.bright.has(issue.node) ||
                             issue.node === holder ? 1 : 0.4;
      if (unit)
        this.box(issue.clock, Math.min(issue.clock + issue.width, track.clocks),
                 this.y(index, unit.lane), LANE - 3, unit.colour);
      if (issue.clock > issue.ready)
        this.box(issue.ready, issue.clock, this.y(index, "Stalls"), LANE - 3,
                 STALL_COLOURS[issue.stall]);
    }
    this.pen.globalAlpha = 1;
  }

  // Both tracks have one scale, from 0 to the higher peak.
  level(index, registers) {
    return this.y(index, "Stalls") + LANE + CURVE - (CURVE - 4) * registers / this.peak;
  }

  drawPressure(track, index) {
    const pen = this.pen, floor = this.level(index, 0), last = track.issues.at(-1);
    if (!last) return;
    pen.beginPath();
    let y = floor;
    for (const issue of track.issues) {
      pen.lineTo(this.x(issue.clock), y);
      y = this.level(index, issue.registers);
      pen.lineTo(this.x(issue.clock), y);
    }
    const end = this.x(Math.min(track.clocks, last.clock + last.width));
    pen.lineTo(end, y);
    pen.lineTo(end, floor);
    pen.fillStyle = "#e2e7ef";
    pen.strokeStyle = "#66748a";
    pen.fill();
    pen.stroke();
    const top = this.level(index, track.peak);
    const x = this.x(track.issues.find(issue => issue.registers === track.peak).clock);
    const right = x > GUTTER + this.room - 70;
    pen.fillStyle = "#1c2330";
    pen.fillRect(x - 2, top - 2, 5, 5);
    this.label(`peak ${track.peak}`, x + (right ? -5 : 6), top + 14, right ? "right" : "left");
  }

  drawPick(track, index) {
    const centre = node => {
      const lane = UNITS[this.region.nodes[node].kind]?.lane ?? "Stalls";
      return [this.x(track.issueOf[node].clock), this.y(index, lane) + (LANE - 3) / 2];
    };
    const [x, y] = centre(this.picked);
    for (const {node, kind} of this.region.nodes[this.picked].neighbours)
      this.line(x, y, ...centre(node), kind === "added" ? "#d62f3a" : "#1c233088",
                kind === "added" ? [4, 3] : []);
    const outline = (node, colour) => {
      const [left, middle] = centre(node);
      this.pen.strokeStyle = colour;
      this.pen.lineWidth = 2;
      this.pen.strokeRect(left - 1, middle - LANE / 2,
                          Math.max(track.issueOf[node].width * this.scale, 2) + 1, LANE);
      this.pen.lineWidth = 1;
    };
    const holder = this.holder(track);
    if (holder !== null) {
      this.line(x, this.y(index, "Stalls") + (LANE - 3) / 2, ...centre(holder), HOLDER_COLOUR);
      outline(holder, HOLDER_COLOUR);
    }
    outline(this.picked, "#1c2330");
  }

  drawAxis(floor) {
    const rough = 90 / this.scale, power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(factor => power * factor >= rough);
    const last = Math.min(this.clocks, (this.left + this.room) / this.scale);
    for (let clock = step * Math.ceil(this.left / this.scale / step); clock <= last; clock += step) {
      this.line(this.x(clock), floor, this.x(clock), floor + 4, "#8b95a5");
      this.label(clock, this.x(clock), floor + 16, clock ? "center" : "left");
    }
    if (!this.region.bound) return;
    const x = this.x(this.region.bound.clocks), right = x > GUTTER + this.room - 90;
    this.line(x, 6, x, floor, "#1c2330", [2, 3]);
    this.label("lower bound", x + (right ? -5 : 5), 16, right ? "right" : "left");
  }

  drawGutter(track, index) {
    this.label(`${track.title}: ${track.clocks} clocks`, 0, index * this.trackHeight + 17, "left",
               true);
    for (const lane of this.lanes) this.label(lane, 0, this.y(index, lane) + 12);
    if (!this.peak) return;
    this.label("Registers", 0, this.level(index, this.peak / 2) + 4);
    this.label(this.peak, GUTTER - 6, this.level(index, this.peak) + 8, "right");
    this.label(0, GUTTER - 6, this.level(index, 0), "right");
  }

  draw() {
    const {canvas, pen, region} = this, ratio = window.devicePixelRatio;
    const width = this.scroller.clientWidth, floor = region.tracks.length * this.trackHeight;
    this.left = this.scroller.scrollLeft;
    [canvas.width, canvas.height] = [width * ratio, (floor + AXIS) * ratio];
    [canvas.style.width, canvas.style.height] = [`${width}px`, `${floor + AXIS}px`];
    pen.scale(ratio, ratio);
    region.tracks.forEach((track, index) => {
      this.drawLanes(track, index);
      this.drawIssues(track, index);
      if (this.peak) this.drawPressure(track, index);
      if (this.picked !== null) this.drawPick(track, index);
    });
    this.drawAxis(floor);
    pen.clearRect(0, 0, GUTTER - 2, floor + AXIS);
    region.tracks.forEach((track, index) => this.drawGutter(track, index));
  }
}
