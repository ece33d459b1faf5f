"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

// Forms follow the capitals of the run's language. Categories and functions are named in English.
const lower = (text, locale = data.locale) => text.normalize("NFC").toLocaleLowerCase(locale);
// Without accents, so that a form is found from any keyboard.
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ı", "i");
const bare = (form) => form.replace(/^-+|-+$/g, "") || form;
const terms = (text) => text.split(/\s+/).filter(Boolean);
const names = (text) => terms(text.replace(/[!().]/g, " "));
const MISS = Infinity;

// How well one term matches an item with a `form` and other `text`: 0 is best.
function closeness(term, item, wholeWords) {
  const form = (item.lower ??= bare(lower(item.form)));
  if (form === term.lower) return 0;
  const text = (item.names ??= names(lower(item.text, "en")));
  // The meaning of a root repeats its form, which has had its say.
  if (wholeWords) return form !== term.english && text.includes(term.english) ? 5 : MISS;
  if (form.startsWith(term.lower)) return 1;
  if (form.includes(term.lower)) return 2;
  const letters = (item.plain ??= plain(form));
  if (letters.includes(term.plain)) return letters === term.plain ? 3 : 4;
  // A name matches from its start, or `si` would find every possessive.
  const others = (item.others ??= plain(item.text));
  return others.split(term.plain).slice(0, -1).some((before) => !term.isName || !/\p{L}$/u.test(before)) ? 5 : MISS;
}

// The items that match every term of `query`. With `ranked`, those that match by their form come first.
function search(items, query, wholeWords, ranked) {
  const wanted = (wholeWords ? names(query) : terms(query)).map(bare).map((term) => ({
    lower: lower(term),
    english: lower(term, "en"),
    plain: plain(term),
    isName: /^\p{L}/u.test(term),
  }));
  if (!wanted.length) return items;
  const found = items
    .map((item) => ({ item, distance: wanted.reduce((sum, term) => sum + closeness(term, item, wholeWords), 0) }))
    .filter(({ distance }) => distance !== MISS);
  return (ranked ? found.sort((a, b) => a.distance - b.distance) : found).map(({ item }) => item);
}
