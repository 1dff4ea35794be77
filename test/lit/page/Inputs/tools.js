// What the drivers share. They run after the page's own script, and act as a person would.
const found = [];
const say = (name, value) => found.push(`${name}: ${value}`);
const texts = selector => [...document.querySelectorAll(selector)].map(each => each.textContent);
const press = key => document.dispatchEvent(new KeyboardEvent("keydown", {key}));

function point(type, x, y) {
  const canvas = byId("timeline"), corner = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new MouseEvent(type, {clientX: corner.left + x, clientY: corner.top + y}));
}

function colourAt(x, y) {
  const pixel = byId("timeline").getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3);
  return `#${[...pixel].map(part => part.toString(16).padStart(2, "0")).join("")}`;
}

function scrollTimeline(clock) {
  byId("scroller").scrollLeft = clock * timeline.scale - timeline.room / 2;
  timeline.draw();
}
