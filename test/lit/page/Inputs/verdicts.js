// Follows each link of the verdicts.
say("verdicts", texts("#verdicts p").join(" | "));
for (const each of document.querySelectorAll("#verdicts .link")) {
  each.click();
  say(each.textContent, texts("#picked > *").slice(0, 2).join(" | "));
}
