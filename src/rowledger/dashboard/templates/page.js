// Filters the long tables, unfolds what a link points at, and readies the page for print. With no scripts all rows show.

const FIRST = 15;

// 14,250 and 14250.00 are one number.
function searchable(text) {
  const plain = text.toLowerCase().replace(/(?<![\d.,])\d{1,3}(,\d{3})+(?![\d,])/g, (found) => found.replaceAll(",", ""));
  return plain.replace(/(?<![\w.])(\d+)(?:\.0+|(\.\d*[1-9])0*)(?![\w.])/g, "$1$2");
}

// Each word must begin a word of some value. One that ends in a digit must end the number too, and "line 5" asks for the line.
function searchFor(query) {
  const line = query.match(/\bline\s+(\d+)\b/i);
  const patterns = searchable(query.replace(line?.[0] ?? "", " ")).split(/\s+/).filter(Boolean).map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return new RegExp(/^\d+$/.test(word) ? `(?<![\\d.:-])0*${literal}(?![\\d:])` : `(?<![\\p{L}\\p{N}])${literal}${/\d$/.test(word) ? "(?!\\d)" : ""}`, "u");
  });
  return (row) => (!line || row.element.dataset.line === line[1]) && patterns.every((pattern) => pattern.test(row.text));
}

function startListing(listing) {
  const all = (selector, within = listing) => [...within.querySelectorAll(selector)];
  const [filters, search, overdueOnly, more, status] = [".filters", "[type=search]", "[type=checkbox]", ".pager button", "[role=status]"].map(
    (selector) => listing.querySelector(selector),
  );
  const choices = all("select");
  const owners = all(".owners button");
  const rows = all("tbody tr").map((element) => ({
    element,
    ...Object.fromEntries(choices.map(({ name }) => [name, element.querySelector(`.${name}`).textContent])),
    text: searchable(all(".found", element).map((value) => value.dataset.text ?? value.textContent).join(" \n ")),
  }));
  const { things, cut } = listing.dataset;
  const first = Number(listing.dataset.first ?? FIRST);
  let most = first;

  function show() {
    const isSought = searchFor(search.value);
    const wanted = rows.filter(
      (row) =>
        (!overdueOnly?.checked || row.element.querySelector(".overdue")) &&
        choices.every((choice) => !choice.value || row[choice.name] === choice.value) &&
        isSought(row),
    );
    const shown = new Set(wanted.slice(0, most));
    const isFiltered = Boolean(search.value.trim() || overdueOnly?.checked || choices.some((choice) => choice.value));
    for (const row of rows) row.element.hidden = !shown.has(row);
    for (const owner of owners) owner.ariaPressed = String(owner.firstChild.textContent === choices[0].value);
    more.hidden = wanted.length <= most;
    // On paper, a long queue is its table of reasons, until someone has chosen lines.
    listing.classList.toggle("brief", owners.length > 0 && !isFiltered && rows.length > first);
    const count = wanted.length ? `Showing ${grouped(shown.size)} of ${grouped(wanted.length)}${isFiltered ? " that match" : ""}.` : `None of these ${things} matches.`;
    status.textContent = (isFiltered || rows.length > first ? count : "") + (cut && isFiltered ? ` This list is cut, so there may be more. For all, run: ${cut}` : "");
  }

  function filter() {
    most = first;
    show();
  }

  for (const choice of choices) {
    const values = [...rows.map((row) => row[choice.name]), ...(choice.name === "owner" ? owners.map((owner) => owner.firstChild.textContent) : [])];
    for (const value of [...new Set(values)].sort()) choice.add(new Option(value, value));
  }
  for (const owner of owners) {
    owner.addEventListener("click", () => {
      choices[0].value = owner.ariaPressed === "true" ? "" : owner.firstChild.textContent;
      filter();
    });
  }
  filters.addEventListener("input", filter);
  more.addEventListener("click", () => {
    most += 100;
    show();
    if (more.hidden) status.focus();
  });
  filters.hidden = rows.length <= 5 && !owners.length;
  show();
}

function unfold(hash) {
  for (let at = document.getElementById(hash.slice(1)); at; at = at.parentElement) {
    if (at instanceof HTMLDetailsElement) at.open = true;
  }
}

document.querySelectorAll(".listing").forEach(startListing);
document.querySelectorAll(".report").forEach(startReport);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  unfold(link?.hash ?? "");
  // From a task, the queue shows that entity's lines.
  if (link?.hash === "#queue" && link.dataset.about) {
    const choice = document.querySelector("#queue [name=entity]");
    choice.value = link.dataset.about;
    choice.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
unfold(location.hash);

let folded = [];
addEventListener("beforeprint", () => {
  folded.push(...document.querySelectorAll(":is(.entity, #today details):not([open])"));
  folded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => {
  folded.forEach((details) => (details.open = false));
  folded = [];
});
