// Names only ever go into textContent, attributes or values, and never into markup.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const inWords = new Intl.Collator("en", { numeric: true });

// On a narrow screen each row is a card, whose cells carry their headings.
function labelCells(within) {
  for (const table of all(".many table", within)) {
    const labels = all("th", table).map((heading) => heading.textContent);
    for (const cell of all("td", table)) cell.dataset.label = labels[cell.cellIndex];
  }
}

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of all("th", table)) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = heading.classList.contains("n") ? (a, b) => Math.sign(a - b) || 0 : inWords.compare;
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return [cell.dataset.value ?? cell.textContent, row];
  });
  // Empty cells stay last, whichever way round.
  keyed.sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b));
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

function search(input) {
  const words = input.value.toLowerCase().split(/\s->|[\s,<>=|→"]+/).filter(Boolean);
  const box = input.closest(".table");
  const rows = all("tbody tr", box);
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  const found = rows.filter((row) => !row.hidden).length;
  box.querySelector("[role=status]").textContent = `${words.length ? `${found} of ` : ""}${rows.length} rows`;
}

function saveFigure(figure) {
  const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  link.download = `${figure.closest("section").querySelector("h2")?.textContent ?? "figure"}.svg`;
  link.click();
}

// A report's trajectory has an address of its own, so Back closes it.
const [main, detail, pageTitle] = [document.querySelector("main"), document.getElementById("detail"), document.title];
let scrolledTo = 0;
function followAddress() {
  const template = all("template").find((each) => `#${each.dataset.anchor}` === location.hash);
  if (!template && !main.hidden) return;
  detail.replaceChildren(template ? template.content.cloneNode(true) : "");
  [main.hidden, detail.hidden] = [Boolean(template), !template];
  document.title = template ? detail.querySelector("h1").textContent : pageTitle;
  labelCells(detail);
  scrollTo(0, template ? 0 : scrolledTo);
}

async function complete(input) {
  const typed = input.value;
  const answer = await fetch(`${input.dataset.complete}&text=${encodeURIComponent(typed)}`).catch(() => null);
  const texts = answer?.ok ? await answer.json() : [];
  if (input.value === typed) input.list.replaceChildren(...texts.map((text) => new Option("", text)));
}

let typing;
document.addEventListener("input", ({ target }) => {
  if (target.matches(".table input")) search(target);
  if (!target.dataset.complete) return;
  clearTimeout(typing);
  typing = setTimeout(complete, 120, target);
});
document.addEventListener("click", ({ target }) => {
  if (target.matches("th button")) sortBy(target.parentElement);
  if (target.matches("button.save")) saveFigure(target.closest("figure"));
  if (target.matches("main a")) scrolledTo = scrollY;
});
// An address holds only what was chosen.
document.addEventListener("formdata", ({ formData }) => {
  const entries = [...formData];
  for (const [name] of entries) formData.delete(name);
  for (const [name, value] of entries) if (value) formData.append(name, value);
});

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = all("details:not([open], .key, form details)");
  for (const each of unfolded) each.open = true;
});
addEventListener("afterprint", () => unfolded.forEach((each) => (each.open = false)));
addEventListener("hashchange", followAddress);
addEventListener("pageshow", () => all(".table input").filter((input) => input.value).forEach(search));
labelCells(document);
followAddress();
