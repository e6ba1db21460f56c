// The filters and the search. `values` gives what an item has, for the methods that are chosen.
"use strict";

const OUTCOMES = ["solved", "not solved"];

const FILTERS = [
  { key: "benchmark", title: "Benchmark", values: (item) => [item.benchmark] },
  { key: "perturbation", title: "Perturbation", values: (item) => [item.perturbation] },
  { key: "category", title: "Category", values: (item) => [item.category || "(none)"], sort: true },
  {
    key: "first",
    title: "First solved by",
    values: (item) => item.first,
    order: (index) => index.paths,
  },
  {
    key: "method",
    title: "Method",
    values: (item, _, { methods }) => methods.filter((_, at) => item.cells[at]).map((m) => m.name),
    order: (index) => index.methods.map((method) => method.name),
  },
  { key: "outcome", title: "Outcome", values: outcomeOf, order: () => OUTCOMES },
  {
    key: "status",
    title: "Status",
    values: (_, cells) => cells.flatMap((cell) => cell.statuses),
    order: (index) => index.statuses,
    evenAlone: true,
  },
  {
    key: "flag",
    title: "Flag or label",
    values: (item, cells) => item.flags.concat(cells.flatMap((cell) => cell.flags ?? [])),
    sort: true,
    evenAlone: true,
  },
];

// An error is neither right nor wrong.
function outcomeOf(_, cells, index) {
  const scores = cells.map((cell) => cell.score).filter((score) => score !== null);
  if (scores.length === 0) return [];
  return [OUTCOMES[scores.some((score) => score >= index.solved) ? 0 : 1]];
}

function choicesOf(filter, index, cells) {
  const found = new Set();
  index.items.forEach((item, at) => {
    for (const value of filter.values(item, cells[at], index)) found.add(value);
  });
  if (filter.order) return filter.order(index).filter((value) => found.has(value));
  const collator = new Intl.Collator("en", { numeric: true });
  return filter.sort ? [...found].sort(collator.compare) : [...found];
}

function buildFilters(index) {
  const cells = index.items.map((item) => item.cells.filter(Boolean));
  const fields = FILTERS.map((filter) => {
    const choices = choicesOf(filter, index, cells);
    if (choices.length < (filter.evenAlone ? 1 : 2)) return null;
    const id = `filter-${filter.key}`;
    const change = (event) => {
      location.hash = linkWith({ ...NO_ITEM, [filter.key]: event.target.value });
    };
    const options = choices.map((choice) => el("option", { value: choice }, choice));
    return el(
      "div",
      el("label", { for: id }, filter.title),
      el("select", { id, change }, el("option", { value: "" }, "any"), options),
    );
  });
  fill(byId("filters"), fields);
  // Typing replaces the address, or the back button would undo one letter at a time.
  byId("search").addEventListener("input", (event) => {
    location.replace(linkWith({ ...NO_ITEM, q: event.target.value }));
  });
}

function showFilters(route) {
  for (const { key } of FILTERS) {
    const select = byId(`filter-${key}`);
    if (select) select.value = route.get(key) ?? "";
  }
  const [search, query] = [byId("search"), route.get("q") ?? ""];
  if (search.value !== query) search.value = query;
  byId("clear").hidden = !query && !FILTERS.some(({ key }) => route.has(key));
}

function hasWords(item, words) {
  return words.every((word) => item.words.includes(word));
}

function matchingItems(index, route) {
  const words = (route.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const active = FILTERS.filter(({ key }) => route.has(key));
  if (active.length === 0 && words.length === 0) return index.items;
  const wanted = active.map(({ key }) => route.get(key));
  const isChosen = index.methods.map(({ name }) => (route.get("method") ?? name) === name);
  return index.items.filter((item) => {
    const cells = item.cells.filter((cell, at) => cell && isChosen[at]);
    const passes = (filter, at) => filter.values(item, cells, index).includes(wanted[at]);
    return active.every(passes) && (words.length === 0 || hasWords(item, words));
  });
}
