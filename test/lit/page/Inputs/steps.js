// Picking, zooming and stepping on a page with Before and After.
const inView = id => byId(id).getBoundingClientRect().top + 100 < innerHeight;
const [before, after] = region.tracks;
for (let i = 0; i < 6; i++) byId("zoom-in").click();

// The stall of Before that is furthest from the same instruction in After.
const distance = issue => Math.abs(issue.clock - after.issueOf[issue.node].clock);
const stall = before.issues.filter(issue => issue.clock - issue.ready > 16 && issue.blocker !== null &&
                                            data.stalls[issue.stall] === "LDS wait")
                           .reduce((a, b) => distance(b) > distance(a) ? b : a);
say("After has it out of view", distance(stall) * timeline.scale > timeline.room);
scrollTimeline(stall.clock);
const left = byId("scroller").scrollLeft;
point("click", timeline.x(stall.clock - 4), timeline.y(0, "Stalls") + 8);
say("a click picks the stall", picked === stall.node);
say("the view moves by", byId("scroller").scrollLeft - left);
say("the details are in view", inView("picked"));
say("the listing marks the holder", before.rows[stall.blocker].classList.contains("holder"));
const holder = before.issueOf[stall.blocker];
scrollTimeline(holder.clock);
say("the holder's colour", colourAt(timeline.x(holder.clock + holder.width / 2), timeline.y(0, "LDS") + 3));
say("its outline", colourAt(timeline.x(holder.clock + holder.width / 2), timeline.y(0, "LDS") - 2));

press("ArrowRight");
say("the arrow key moves in Before by", before.issueOf[picked].place - stall.place);
byId("zoom-fit").click();
for (let i = 0; i < 6; i++) byId("zoom-in").click();
const x = timeline.x(before.issueOf[picked].clock);
say("zooming keeps the pick in view", x >= GUTTER && x <= GUTTER + timeline.room);

const row = before.rows[before.issues[18].node], listing = row.parentElement;
listing.scrollTop = 0;
row.click();
say("a click scrolls its listing by", listing.scrollTop);

byId("zoom-fit").click();
const top = before.issues.find(issue => issue.registers === before.peak);
say("the peak's mark", colourAt(timeline.x(top.clock), timeline.level(0, before.peak)));
point("mousemove", timeline.x(0) + 1, timeline.level(0, 1));
say("pointing", byId("readout").textContent);
scrollTo(0, document.body.scrollHeight);
say("at the bottom, the details are in view", byId("picked").getBoundingClientRect().top >= 0 && inView("picked"));
