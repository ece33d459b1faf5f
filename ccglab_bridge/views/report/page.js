// Only one page of rows is ever drawn, so the size of a list costs nothing but a scan.
const PAGE = 20;
const count = (number) => number.toLocaleString("en");
const collate = new Intl.Collator(data.locale).compare;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// A list's columns as one object for each row.
function rowsOf({ columns }) {
  const cell = (column, index) => (column.places ? column.values[column.places[index]] : column[index]);
  const named = Object.entries(columns);
  return named[0][1].map((_, index) => Object.fromEntries(named.map(([name, each]) => [name, cell(each, index)])));
}

// Wires a section's pager to `draw`, and returns the function that gives it a new list.
function paged(section, draw) {
  const [status, previous, next] = section.querySelector(".pager").children;
  let [items, remark, start] = [[], "", 0];
  function turnTo(index) {
    start = index;
    const end = Math.min(start + PAGE, items.length);
    draw(items.slice(start, end));
    status.textContent = items.length ? `${count(start + 1)}–${count(end)} of ${count(items.length)}${remark}` : "None";
    previous.disabled = start === 0;
    next.disabled = end === items.length;
  }
  previous.addEventListener("click", () => turnTo(start - PAGE));
  next.addEventListener("click", () => turnTo(start + PAGE));
  return (list, text) => {
    [items, remark] = [list, text];
    turnTo(0);
  };
}

// Keeps a section's rows in step with its controls, which are the only state. `view` has what differs
// between sections: how to `load` a list, its `kinds` for the menu, `draw` a page, and `remark` on a count.
function browse(section, lists, view) {
  const [query, whole, kind, which, facets, chip] = ["[type=search]", "[type=checkbox]", ".category", ".which", ".facets", ".chip"]
    .map((selector) => section.querySelector(selector));
  const show = paged(section, view.draw);
  let [loaded, items, shownFor] = [null, [], null];

  function update(ranked = true) {
    const list = lists[which.selectedIndex];
    if (list !== loaded) {
      const before = kind.value;
      [loaded, items] = [list, view.load(list)];
      kind.replaceChildren(...view.kinds(list).map(([label, value]) => new Option(label, value, false, value === before)));
    }
    const chosen = JSON.parse(facets.value || "[]");
    chip.hidden = !chosen.length;
    chip.textContent = `${chosen.join(", ")} ×`;
    const needed = kind.value ? [...chosen, kind.value] : chosen;
    const selected = items.filter((item) => needed.every((facet) => item.category === facet || item.facets.includes(facet)));
    const found = search(selected, query.value, whole?.checked, ranked);
    show(found, view.remark(found, chosen));
    shownFor = state();
  }
  const state = () => JSON.stringify([query.value, whole?.checked, kind.value, which.value, facets.value]);
  const refresh = () => state() === shownFor || update();

  section.querySelector(".controls").addEventListener("input", refresh);
  section.querySelector(".controls").addEventListener("change", refresh);
  chip.addEventListener("click", () => {
    facets.value = "";
    update();
  });
  // On the way Back, the browser refills the controls after this script has run, and tells no one.
  addEventListener("pageshow", () => setTimeout(refresh));
  for (const link of document.querySelectorAll(`a[href="#${section.id}"][data-show]`)) {
    link.addEventListener("click", () => {
      const [source, chosen, form] = JSON.parse(link.dataset.show);
      [which.value, facets.value, query.value, kind.value] = [source, JSON.stringify(chosen), form, ""];
      if (whole) whole.checked = Boolean(form);
      update();
    });
  }
  update();
  return (compare) => {
    items.sort(compare);
    update(false);
  };
}

function browseLexicon(section) {
  const headers = [...section.querySelectorAll("th")];
  let [lightest, heaviest] = [0, 1];

  function order(header, descending) {
    const column = header.dataset.column;
    const compare = column === "key" || column === "weight" ? (a, b) => a - b : collate;
    for (const each of headers) each.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    return (a, b) => (descending ? -1 : 1) * compare(a[column], b[column]);
  }

  function row(entry) {
    const weight = element("td", "", entry.weight.toFixed(3).replace("-0.000", "0.000"));
    if (entry.facets.includes("untrained")) weight.classList.add("untrained");
    weight.style.setProperty("--share", `${(60 * (entry.weight - lightest)) / (heaviest - lightest || 1)}%`);
    const cells = [element("td", "", entry.key), element("td", "", entry.form), element("td", "code", entry.category)];
    return element("tr", "", ...cells, element("td", "code", entry.meaning), weight);
  }

  const sort = browse(section, data.lexicons, {
    load(lexicon) {
      lightest = lexicon.columns.weight.reduce((a, b) => Math.min(a, b), 0);
      heaviest = lexicon.columns.weight.reduce((a, b) => Math.max(a, b), 0);
      const entries = rowsOf(lexicon);
      for (const entry of entries) entry.text = `${entry.category} ${entry.meaning}`;
      return entries.sort(order(headers.at(-1), true));
    },
    kinds: ({ columns }) => [["All categories", ""], ...[...new Set(columns.category.values)].sort(collate).map((name) => [name, name])],
    draw: (page) => section.querySelector("tbody").replaceChildren(...page.map(row)),
    remark: (found, chosen) => (chosen.length ? ` entries, with ${count(new Set(found.map(({ form }) => form)).size)} forms` : ""),
  });
  for (const header of headers) {
    header.addEventListener("click", () => {
      const now = header.getAttribute("aria-sort");
      sort(order(header, now ? now === "ascending" : header.dataset.column === "weight"));
    });
  }
}

function storyOf({ derivations, splits }) {
  const parts = derivations.map(([title, drawing]) => {
    const part = element("div", "scroll", element("h3", "", title));
    // Drawn, and escaped, by the same code as every other derivation.
    part.insertAdjacentHTML("beforeend", drawing);
    return part;
  });
  const rows = splits.map((cells, index) => element("tr", "", ...cells.map((cell) => element(index ? "td" : "th", "", cell))));
  const title = element("h3", "", `Candidate splits (${count(rows.length - 1)})`);
  if (rows.length) parts.push(element("div", "splits", title, element("div", "scroll", element("table", "", ...rows))));
  return element("div", "story", ...parts);
}

function browseWords(section) {
  function row(word) {
    const labelled = (label, text) => Object.assign(element("code", "", text), { title: label });
    const times = word.times > 1 ? [element("span", "note", ` ×${count(word.times)}`)] : [];
    const cells = [
      element("b", "", word.shown || word.word, ...times),
      labelled("Right meaning", word.meaning),
      labelled("Ranked first", word.first),
      element("span", "note", word.outcome),
    ];
    if (!word.story) return element("div", "columns", ...cells);
    return element("details", "", element("summary", "columns", ...cells), storyOf(word.story));
  }

  browse(section, data.wordLists, {
    load: (list) => rowsOf(list).map((word) => ({ ...word, form: word.word, text: `${word.shown} ${word.meaning} ${word.first} ${word.outcome}` })),
    kinds: ({ outcomes }) => [["All outcomes", ""], ...outcomes.map(([name, size]) => [`${name} (${count(size)})`, name])],
    draw: (page) => section.querySelector(".words").replaceChildren(...page.map(row)),
    remark(found) {
      const tokens = found.reduce((sum, word) => sum + word.times, 0);
      return tokens > found.length ? `, or ${count(tokens)} with repeats` : "";
    },
  });
}

for (const link of document.querySelectorAll("a.image")) link.href = link.closest("figure").querySelector("img").src;
browseLexicon(document.getElementById("lexicon"));
document.querySelectorAll("#wrong").forEach(browseWords);
