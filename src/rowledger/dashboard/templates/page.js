// Filters the work queue and unfolds what a link points at. Without scripts the page still shows every table.

function startQueue(queue) {
  const filters = queue.querySelector(".filters");
  const search = filters.querySelector("[type=search]");
  const overdueOnly = filters.querySelector("[type=checkbox]");
  const choices = [...filters.querySelectorAll("select")];
  const more = queue.querySelector(".pager button");
  const rows = [...queue.querySelectorAll("tbody tr")].map((element) => ({
    element,
    owner: element.querySelector(".owner").textContent,
    entity: element.querySelector(".of").textContent,
    reason: element.querySelector(".reason").textContent,
    overdue: element.querySelector(".due .tag") !== null,
    text: [...element.cells].map((cell) => cell.textContent).join(" ").toLowerCase(),
  }));
  const FIRST = 15;
  let most = FIRST;

  function show() {
    const words = search.value.toLowerCase().split(/\s+/);
    const wanted = (row) =>
      (row.overdue || !overdueOnly.checked) &&
      choices.every((choice) => !choice.value || row[choice.name] === choice.value) &&
      words.every((word) => row.text.includes(word));
    let matches = 0;
    for (const row of rows) row.element.hidden = !wanted(row) || ++matches > most;
    more.hidden = matches <= most;
    queue.querySelector("[role=status]").textContent = matches
      ? `Showing ${Math.min(most, matches).toLocaleString("en")} of ${matches.toLocaleString("en")}.`
      : "No delivery in this list matches.";
  }

  for (const choice of choices) {
    for (const value of [...new Set(rows.map((row) => row[choice.name]))].sort()) choice.add(new Option(value, value));
  }
  filters.addEventListener("input", () => {
    most = FIRST;
    show();
  });
  more.addEventListener("click", () => {
    most += 100;
    show();
  });
  filters.hidden = false;
  show();
}

function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

if (document.querySelector("#queue .filters")) startQueue(document.getElementById("queue"));
document.addEventListener("click", (event) => unfold(event.target.closest("a")?.hash ?? ""));
unfold(location.hash);
