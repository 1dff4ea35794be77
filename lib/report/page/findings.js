// The sections below the timeline: stalls, verdicts, advice and source lines.

const MOST_STALLS = 8, MATRIX_PIPE = 1;

function tableRow(tag, cells) {
  return element("tr", "", ...cells.map(cell => element(tag, "", cell)));
}

// Fills a section, and hides it if it has nothing below its heading.
function showSection(id, heading, remark, parts) {
  byId(id).hidden = !parts.length;
  byId(id).replaceChildren(element("h2", "", `${heading} `, element("span", "faint", remark)),
                           ...parts);
}

function causeName(stall) {
  return !stall && region.measured ? "not in the model" : data.stalls[stall];
}

function showStalls() {
  const rows = [tableRow("th", ["Cause", ...region.tracks.map(track => track.title)])];
  data.stalls.forEach((cause, stall) => {
    const totals = region.tracks.map(track => track.issues.reduce(
      (sum, issue) => sum + (issue.stall === stall ? issue.clock - issue.ready : 0), 0));
    if (!totals.some(Boolean)) return;
    const swatch = element("span", "swatch");
    swatch.style.background = STALL_COLOURS[stall];
    rows.push(tableRow("td", [element("span", "", swatch, causeName(stall)), ...totals]));
  });
  byId("stalls").replaceChildren(...rows);
}

// A wait for the busy matrix pipe loses nothing.
function showCostliest() {
  const length = issue => issue.clock - issue.ready;
  showSection("costliest", "Costliest stalls", "clocks, cause, line", region.tracks.flatMap(
    (track, index) => {
      const rows = track.issues.filter(issue => length(issue) > 0 && issue.stall !== MATRIX_PIPE)
        .sort((a, b) => length(b) - length(a)).slice(0, MOST_STALLS)
        .map(issue => instructionRow(issue.node, index,
          `${String(length(issue)).padStart(5)}  ${causeName(issue.stall).padEnd(13)}`));
      return rows.length && region.tracks.length > 1 ? [element("p", "faint", track.title), ...rows]
                                                     : rows;
    }));
}

function showDisagreements() {
  const cell = value => String(Math.round(value)).padStart(8);
  showSection("disagreements", "Largest disagreements", "measured, modelled",
    (region.measured?.disagreements ?? []).map(({index, measured, modelled}) =>
      instructionRow(index, 0, `${cell(measured)}${cell(modelled)}  `)));
}

function link(text, action) {
  const button = element("button", "link", text);
  button.onclick = action;
  return button;
}

function pickGroup(index) {
  const {class: name, members} = region.groups[index];
  pickSet(`Group ${index}, ${name}`, members);
  for (const chip of document.querySelectorAll(`.chip[data-group="${index}"]`))
    chip.classList.add("chosen");
}

function groupChip(index) {
  const {class: name, members, size} = region.groups[index];
  const full = size === null ? members.length > 0 : members.length >= size;
  const chip = element("button", `chip ${full ? "good" : members.length ? "doubtful" : "bad"}`,
                       `${name} ${members.length}${size === null ? "" : `/${size}`}`);
  chip.title = `Group ${index}: ${full ? "filled" : members.length ? "partly filled" : "empty"}`;
  chip.dataset.group = index;
  chip.onclick = () => chip.classList.contains("chosen") ? pick(null) : pickGroup(index);
  return chip;
}

// The verdict's words, in which each instruction and group that it names is a link.
function linkedWords(message, named) {
  const split = (parts, phrase, action) => parts.flatMap(part => typeof part !== "string" ? [part] :
    part.split(phrase).flatMap((piece, i) => i ? [link(phrase, action), piece] : [piece]));
  let parts = [message];
  for (const [node, phrase] of named) parts = split(parts, phrase, () => pick(node));
  for (const [phrase, number] of message.matchAll(/group (\d+) \([^)]*\)/g))
    if (region?.groups[number]) parts = split(parts, phrase, () => pickGroup(Number(number)));
  return parts;
}

function verdictLine({cause, achieved, location, message}, named = []) {
  const tone = cause === null ? "good" : achieved ? "doubtful" : "bad";
  return element("p", "", element("span", `chip ${tone}`, cause === null ? "met" : "missed"),
                 location?.line ? `${location.file}:${location.line}: ` : "",
                 ...linkedWords(message, named));
}

// A function with no region has no page of its own, so what is said of it stands on every one.
function showVerdicts() {
  const parts = (region?.verdicts ?? []).flatMap((verdict, number) => {
    const groups = element("div", "groups");
    region.groups.forEach(
      (group, index) => group.verdict === number && groups.append(groupChip(index)));
    return [verdictLine(verdict, region.named[number]), groups];
  });
  if (region?.pipeline)
    parts.push(element("p", "", "Pipeline: ", element("code", "", region.pipeline)));
  parts.push(...(region?.notes ?? []).map(note => element("p", "", note)));
  for (const {symbol, name, verdicts, notes} of data.functions)
    if (symbol === region?.symbol || !data.regions.some(other => other.symbol === symbol))
      parts.push(element("p", "faint", `Of all of ${name}`),
                 ...verdicts.map(verdict => verdictLine(verdict)),
                 ...notes.map(note => element("p", "", note)));
  showSection("verdicts", "Verdicts and decisions", "", parts);
}

function showAdvice() {
  const {advice} = region, now = region.tracks.at(-1).clocks;
  const parts = (advice?.changes ?? []).map(({name, how, clocks}) => element("p", "",
    element("b", "", `${clocks} (\u2212${Math.round(100 * (now - clocks) / now)}%) ${name}: `), how));
  if (advice && !parts.length) parts.push(element("p", "", "None of those tried gains 1%."));
  if (advice?.lacks_auto) parts.push(element("p", "faint", "auto would take long, and was not tried."));
  showSection("advice", "Changes to try", `against ${now} modelled clocks`, parts);
}

function showCosts() {
  const table = (headings, rows) =>
    rows.length ? [element("table", "", tableRow("th", headings),
                           ...rows.map(cells => tableRow("td", cells)))] : [];
  showSection("kinds", "Other instructions", "while the matrix pipe is idle",
    table(["Kind", "Instructions", "Idle"], Object.entries(region.other ?? {})
      .filter(([, kind]) => kind.idle).map(([name, kind]) => [name, kind.instructions, kind.idle])));
  const nameOf = ({source}) => source && `${source.file.split("/").at(-1)}:${source.line}`;
  const spills = (region.spill_lines ?? []).map(
    line => `${line.spills} at ${nameOf(line) ?? "(no line)"}`);
  showSection("spills", "Spills and reloads", "of the whole function",
              spills.length ? [element("p", "", spills.join(", "))] : []);
  const traced = cell => region.measured ? [cell] : [];
  showSection("lines", "Source lines", "",
    table(["Line", ...traced("Measured"), "Idle", "Clocks", "Stalled", "Instructions", "Conflicts",
           "Spills"],
      (region.lines ?? []).map(line => {
        const name = nameOf(line);
        const members = region.nodes.flatMap((node, index) => node.source === name ? [index] : []);
        return [link(name ?? "(no line)", () => pickSet(name ?? "With no line", members)),
                ...traced(Math.round(line.measured)), line.idle, line.clocks, line.stalled,
                line.instructions, line.conflicts, line.spills];
      })));
}
