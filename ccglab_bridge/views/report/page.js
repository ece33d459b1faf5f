"use strict";

// Only one page of rows is ever drawn, so the size of a list costs nothing but a scan.
const PAGE = 20;

// Lower case without accents, so that `IRMAK`, `irmak` and `ırmak` all find `ırmak`.
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ı", "i");
const lower = (text) => text.normalize("NFC").toLowerCase();
const terms = (text) => text.split(/\s+/).filter(Boolean);
const count = (number) => number.toLocaleString("en");

// Wires a section's pager to `draw`, and returns the function that gives it a new list.
function paged(section, draw) {
  const [status, previous, next] = section.querySelector(".pager").children;
  let items = [];
  let start = 0;
  function turnTo(index) {
    start = index;
    const end = Math.min(start + PAGE, items.length);
    draw(items.slice(start, end));
    status.textContent = items.length ? `${count(start + 1)}–${count(end)} of ${count(items.length)}` : "None";
    previous.disabled = start === 0;
    next.disabled = end === items.length;
  }
  previous.addEventListener("click", () => turnTo(start - PAGE));
  next.addEventListener("click", () => turnTo(start + PAGE));
  return (list) => {
    items = list;
    turnTo(0);
  };
}

function browseLexicon(section, lexicons) {
  const search = section.querySelector("input[type=search]");
  const whole = section.querySelector("input[type=checkbox]");
  const category = section.querySelector("select.category");
  const which = section.querySelector("select.which");
  const headers = [...section.querySelectorAll("th")];
  const collate = new Intl.Collator("tr").compare;
  let entries = [];
  let [lightest, heaviest] = [0, 1];

  function row(entry) {
    const line = document.createElement("tr");
    const weight = entry.weight.toFixed(3).replace("-0.000", "0.000");
    const texts = [entry.key, entry.form, entry.category, entry.meaning, weight];
    for (const text of texts) line.insertCell().textContent = text;
    line.cells[2].className = line.cells[3].className = "code";
    line.style.setProperty("--share", `${(60 * (entry.weight - lightest)) / (heaviest - lightest || 1)}%`);
    return line;
  }
  const show = paged(section, (page) => section.querySelector("tbody").replaceChildren(...page.map(row)));

  const text = (entry) => `${entry.form} ${entry.category} ${entry.meaning}`;
  const words = (line) => terms(lower(line).replace(/[!().]|(?<=^|\s)-/g, " ")).map((word) => ` ${word} `);

  function filter() {
    const wanted = whole.checked ? words(search.value) : terms(plain(search.value));
    const index = whole.checked
      ? (entry) => (entry.words ??= words(text(entry)).join(""))
      : (entry) => (entry.letters ??= plain(text(entry)));
    const inCategory = (entry) => !category.value || entry.category === category.value;
    show(entries.filter((entry) => inCategory(entry) && wanted.every((term) => index(entry).includes(term))));
  }

  function sort(header, descending) {
    const column = header.dataset.column;
    const compare = column === "key" || column === "weight" ? (a, b) => a - b : collate;
    entries.sort((a, b) => (descending ? -1 : 1) * compare(a[column], b[column]));
    for (const each of headers) each.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    filter();
  }

  function load() {
    const lexicon = lexicons[which.selectedIndex];
    entries = lexicon.key.map((key, index) => ({
      key,
      form: lexicon.form[index],
      category: lexicon.categories[lexicon.category[index]],
      meaning: lexicon.meanings[lexicon.meaning[index]],
      weight: lexicon.weight[index],
      letters: null,
      words: null,
    }));
    lightest = lexicon.weight.reduce((a, b) => Math.min(a, b), 0);
    heaviest = lexicon.weight.reduce((a, b) => Math.max(a, b), 0);
    const options = [...new Set(lexicon.categories)].sort(collate).map((name) => new Option(name, name));
    category.replaceChildren(new Option("All categories", ""), ...options);
    sort(headers.at(-1), true);
  }

  for (const header of headers) {
    header.addEventListener("click", () => {
      const order = header.getAttribute("aria-sort");
      sort(header, order ? order === "ascending" : header.dataset.column === "weight");
    });
  }
  search.addEventListener("input", filter);
  for (const control of [whole, category]) control.addEventListener("change", filter);
  which.addEventListener("change", load);
  load();
}

function browseWrongWords(section) {
  const search = section.querySelector("input");
  const error = section.querySelector("select");
  const list = section.querySelector(".words");
  const words = [...list.children].map((node) => ({
    node,
    letters: plain(`${node.dataset.word} ${node.querySelector("summary").textContent}`),
  }));
  const show = paged(section, (page) => list.replaceChildren(...page.map((word) => word.node)));
  function filter() {
    const wanted = terms(plain(search.value));
    const ofKind = (word) => !error.value || word.node.dataset.error === error.value;
    show(words.filter((word) => ofKind(word) && wanted.every((term) => word.letters.includes(term))));
  }
  search.addEventListener("input", filter);
  error.addEventListener("change", filter);
  filter();
}

// The thesis's own figures are tinted, so that the eye can pair them with this run's.
for (const heading of document.querySelectorAll("#tables th")) {
  if (!/thesis/i.test(heading.textContent)) continue;
  for (const row of heading.closest("table").rows) row.cells[heading.cellIndex].className = "thesis";
}
for (const link of document.querySelectorAll("a.image")) link.href = link.closest("figure").querySelector("img").src;
browseLexicon(document.getElementById("lexicon"), JSON.parse(document.getElementById("lexicons").textContent));
document.querySelectorAll("#wrong").forEach(browseWrongWords);
