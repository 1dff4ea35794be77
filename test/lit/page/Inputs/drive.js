// A first look at any page.
say("title", byId("title").textContent);
say("elements in the title", byId("title").childElementCount);
say("rows", document.querySelectorAll(".listing .row").length);
say("stalls", byId("stalls").textContent);
say("verdicts", byId("verdicts").textContent);

const last = region.tracks.length - 1;
const first = region.tracks[last].issues.find(issue => /v_mfma/.test(region.nodes[issue.node].text));
const x = timeline.x(first.clock + first.width / 2), y = timeline.y(last, "Matrix") + 8;
say("colour of the first matrix instruction", colourAt(x, y));
point("click", x, y);
say("clicked", byId("picked").textContent);

const place = () => region.tracks[last].issueOf[picked].place, start = place();
press("ArrowRight");
say("the arrow key moves by", place() - start);
byId("zoom-in").click();
say("zooming scrolls", byId("scroller").scrollWidth > 1.5 * byId("scroller").clientWidth);
