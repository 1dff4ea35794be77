// Fills the page from its data. Users' text goes in only as text nodes, never as markup.
// The address holds the view, as in #region=1&pick=40&track=0, so that it can be passed on.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = id => document.getElementById(id);
const readoutHelp = byId("readout").textContent;
const timeline = new Timeline(byId("scroller"), (node, track) => pick(node, track),
                              words => byId("readout").textContent = words ?? readoutHelp);
let region = null, picked = null, pickedTrack = 0;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) made.append(child);
  return made;
}

// The data packs each issue and edge as an array.
function unpack(packed) {
  const nodes = packed.nodes.map(
    ([text, kind, hold, busy, line, source]) =>
      ({text, kind, hold, busy, line, source, groups: [], neighbours: []}));
  for (const [from, to, kind] of packed.edges) {
    nodes[to].neighbours.push({node: from, kind, before: true});
    nodes[from].neighbours.push({node: to, kind, before: false});
  }
  packed.groups.forEach((group, index) => {
    for (const node of group.members) nodes[node].groups.push(index);
  });
  const tracks = packed.tracks.map(track => {
    const issues = track.issues.map(([node, ready, clock, stall, blocker, registers], place) =>
      ({node, ready, clock, stall, blocker, registers, place, width: barWidth(nodes[node])}));
    const issueOf = [];
    for (const issue of issues) issueOf[issue.node] = issue;
    const peakOf = some => some.reduce((most, issue) => Math.max(most, issue.registers), 0);
    return {...track, issues, issueOf, rows: [], peak: peakOf(issues),
            ownPeak: peakOf(issues.slice(0, packed.size))};
  });
  return {...packed, nodes, tracks};
}

function showFigures() {
  const figure = (name, value, remark) => element("div", "figure",
    element("span", "faint", name), element("b", "", value), element("span", "faint", remark));
  const across = measure => region.tracks.map(measure).join(" \u2192 ");
  const first = region.tracks[0], last = region.tracks.at(-1), {bound, resources} = region;
  const percent = (part, whole) => `${Math.round(100 * part / Math.max(whole, 1))}%`;
  const change = percent(Math.abs(last.reported - first.reported), first.reported) +
                 (last.reported > first.reported ? " more" : " fewer");
  const known = value => value ?? "?";
  const {measured} = region, name = region.loop ? "Clocks a trip" : "Clocks";
  const spread = measured?.p10 == null ? "" : `; p10 ${measured.p10}, p90 ${measured.p90}`;
  byId("unit").textContent = measured ? "in clocks; a mean trip, and the model's"
                                      : "in modelled clocks";
  byId("caveat").hidden = region.tracks.every(track => track.clocks === track.reported);
  byId("figures").replaceChildren(...[
    measured && figure(`${name}, measured`, measured.clocks,
                       `${measured.statistic} of ${measured.trips}${spread}`),
    measured ? figure(`${name}, modelled`, last.clocks,
                      percent(Math.abs(measured.error), 1) +
                      (measured.error < 0 ? " fewer" : " more"))
             : figure(name, across(track => track.reported),
                      first.reported === last.reported ? "modelled" : `modelled, ${change}`),
    measured && figure("Stalls explained", percent(measured.stall_share, 1),
                       "at the same instruction"),
    bound && figure("Lower bound", bound.clocks, bound.limit),
    figure("Matrix pipe busy", across(track => percent(track.matrix_clocks, track.reported)),
           `${last.matrix_clocks} clocks`),
    last.peak && figure("Vector registers live", across(track => track.peak),
      region.tracks.every(track => track.peak === track.ownPeak) ? "at the peak" :
        `in the loop; ${across(track => track.ownPeak)} in this region`),
    resources && figure("Whole kernel",
      `${known(resources.vgprs)} VGPRs, ${known(resources.agprs)} AGPRs`,
      `scratch ${known(resources.scratch_bytes)} bytes, occupancy ${known(resources.waves)}`),
  ].filter(Boolean));
}

// `track` is the one to pick it on. A pick may move what is under the pointer, so the second click
// of a double click is ignored.
function instructionRow(node, track, prefix = "") {
  const {text, kind, line, source} = region.nodes[node];
  const row = element("button", "row", `${prefix}${line ? `${String(line).padStart(5)}  ` : ""}` +
                                       `${text}${source ? `  ; ${source}` : ""}`);
  row.style.borderLeftColor = UNITS[kind]?.colour ?? "";
  row.onclick = event => event.detail > 1 || pick(node, track);
  return row;
}

function showListings() {
  const columns = region.nodes.some(node => node.line) ? "clock, line" : "clock";
  byId("listings").replaceChildren(...region.tracks.map((track, index) => {
    const listing = element("div", "listing");
    for (const {node, clock} of track.issues)
      listing.append(track.rows[node] = instructionRow(node, index, `${String(clock).padStart(6)}  `));
    return element("section", "",
                   element("h2", "", `${track.title} `, element("span", "faint", columns)), listing);
  }));
}

function whyThen(track, index, node) {
  const {clock, ready, stall, blocker, place, registers} = track.issueOf[node];
  const stalled = clock > ready;
  const cause = stalled ? blocker : track.issues[place - 1]?.node ?? null;
  const why = region.measured && track === region.tracks[0] ? "" : ` (${data.stalls[stall]})`;
  const reason = stalled ? `after a stall of ${clock - ready}${why}` : "with no stall";
  const elsewhere = track.issueOf[cause]?.place >= place ? " in another wave or the trip before" : "";
  const ending = cause === null ? "." : stalled ? `, held${elsewhere} by` : ", right after";
  const row = cause === null ? null : instructionRow(cause, index);
  if (stalled) row?.classList.add("holder");
  return [element("p", "", element("b", "", `${track.title}: `),
                  `issues at clock ${clock} ${reason}${ending}`),
          ...row ? [row] : [],
          ...track.peak ? [element("p", "faint", `${registers} vector registers live`)] : []];
}

function describe(node) {
  const {text, line, source, groups, neighbours} = region.nodes[node];
  const place = [line && `line ${line}`, source ?? region.measured?.instructions?.[node].source,
                 node >= region.size && "outside this region"].filter(Boolean).join(", ");
  const related = (heading, before) => {
    const rows = neighbours.filter(other => other.before === before)
                           .map(other => instructionRow(other.node, pickedTrack,
                                                        other.kind.padEnd(8)));
    return rows.length ? [element("p", "faint", heading), ...rows] : [];
  };
  return [element("p", "", element("code", "", element("b", "", text))),
          ...place ? [element("p", "faint", place)] : [],
          ...region.tracks.flatMap((track, index) => whyThen(track, index, node)),
          ...groups.map(index => element("p", "", `In group ${index}: `, groupChip(index))),
          ...related("It depends on", true), ...related("These depend on it", false)];
}

function bringIntoView(row) {
  const listing = row.parentElement, offset = row.offsetTop - listing.scrollTop;
  if (offset + row.offsetHeight <= 0 || offset >= listing.clientHeight)
    listing.scrollTop = row.offsetTop - listing.clientHeight / 2;
}

function pick(node, track = pickedTrack) {
  picked = region.nodes[node] ? node : null;
  pickedTrack = region.tracks[track] ? track : region.tracks.length - 1;
  for (const old of document.querySelectorAll(".chosen, .holder"))
    old.classList.remove("chosen", "holder");
  history.replaceState(null, "", `#region=${byId("regions").value}` +
                                 (picked === null ? "" : `&pick=${picked}&track=${pickedTrack}`));
  if (picked === null) {
    byId("picked").replaceChildren(element("p", "faint",
      "Pick an instruction or a stall to see its dependences, its group, and what held it up."));
    return timeline.highlight(null, []);
  }
  byId("picked").replaceChildren(...describe(node));
  timeline.reveal(region.tracks[pickedTrack].issueOf[node]);
  timeline.highlight(node, region.nodes[node].neighbours.map(other => other.node), pickedTrack);
  for (const each of region.tracks) {
    each.rows[node].classList.add("chosen");
    each.rows[timeline.holder(each)]?.classList.add("holder");
    bringIntoView(each.rows[node]);
  }
}

// Picks several instructions, such as a group's members, and lists them.
function pickSet(title, members) {
  pick(null);
  const count = `${members.length} instruction${members.length === 1 ? "" : "s"}`;
  byId("picked").replaceChildren(element("p", "", element("b", "", `${title}: `), count),
                                 ...members.map(node => instructionRow(node, pickedTrack)));
  for (const {rows} of region.tracks) {
    for (const node of members) rows[node].classList.add("chosen");
    if (members.length) bringIntoView(rows[members[0]]);
  }
  if (members.length) timeline.reveal(region.tracks[pickedTrack].issueOf[members[0]]);
  timeline.highlight(null, members);
}

function showRegion(index, node, track) {
  region = unpack(data.regions[index]);
  byId("regions").value = index;
  byId("title").textContent = region.function;
  byId("subtitle").textContent = `${data.input}, ${region.cpu}: ${region.heading}`;
  byId("setting").textContent = region.setting;
  document.title = `${region.function} - iglp`;
  showFigures();
  showAdvice();
  showStalls();
  showCostliest();
  showCosts();
  showDisagreements();
  showVerdicts();
  showListings();
  timeline.show(region);
  pick(node, track);
}

function step(event) {
  if (event.key === "Escape") return pick(null);
  const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (!direction || event.altKey || event.target === byId("regions")) return;
  const {issues, issueOf} = region.tracks[pickedTrack];
  const next = issues[picked === null ? 0 : issueOf[picked].place + direction];
  event.preventDefault();
  if (next) pick(next.node);
}

function followAddress() {
  const view = new URLSearchParams(location.hash.slice(1));
  const number = key => view.has(key) ? Number(view.get(key)) : null;
  const largest = data.regions.reduce(
    (best, other, index) => other.size > data.regions[best].size ? index : best, 0);
  const hot = data.regions.findIndex(other => other.hot), first = hot < 0 ? largest : hot;
  showRegion(data.regions[number("region")] ? number("region") : first, number("pick"),
             number("track"));
}

byId("chooser").hidden = data.regions.length < 2;
if (data.regions.length) {
  data.regions.forEach((each, index) =>
    byId("regions").add(new Option(`${each.function}: ${each.heading}`, index)));
  for (const id of ["shown", "tables", "details"]) byId(id).hidden = false;
  byId("regions").onchange = event => showRegion(Number(event.target.value), null, null);
  byId("zoom-in").onclick = () => timeline.zoom(2);
  byId("zoom-out").onclick = () => timeline.zoom(0.5);
  byId("zoom-fit").onclick = () => timeline.zoom(0);
  document.addEventListener("keydown", step);
  window.addEventListener("hashchange", followAddress);
  followAddress();
} else {
  byId("title").textContent = data.input;
  byId("subtitle").textContent = "There is no region to show.";
  showVerdicts();
}
