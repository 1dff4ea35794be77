// What the page shows, for agree.py.
const cells = id => [...byId(id).querySelectorAll("tr")].slice(1)
  .map(row => [...row.children].map(cell => cell.textContent));
const outside = region.nodes.findLastIndex(node => /v_mfma/.test(node.text));
pick(outside);
say("facts", JSON.stringify({
  title: byId("title").textContent, heading: byId("subtitle").textContent,
  setting: byId("setting").textContent,
  figures: [...byId("figures").children].map(each => [...each.children].map(part => part.textContent)),
  stalls: texts("#costliest .row"), advice: texts("#advice p"), verdicts: texts("#verdicts p"),
  kinds: cells("kinds"), lines: cells("lines"), rows: texts(".listing .row"),
  spills: texts("#spills p"), lastMatrix: byId("picked").textContent,
}));
