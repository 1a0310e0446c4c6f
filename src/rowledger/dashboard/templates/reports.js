// Filters a published report, which dashboard/reports.py has packed. A total is of the whole report, or is not given.

const MOST_OPTIONS = 1000;
const MOST_UNITS = 20;

const grouped = (count) => count.toLocaleString("en");
const placesOf = (amount) => amount.split(".")[1]?.length ?? 0;
const scaled = (amount, places) => BigInt(amount.split(".")[0] + (amount.split(".")[1] ?? "").padEnd(places, "0"));

function asDecimal(units, places) {
  const digits = (units < 0n ? -units : units).toString().padStart(places + 1, "0");
  return `${units < 0n ? "-" : ""}${digits.slice(0, digits.length - places)}${places ? `.${digits.slice(-places)}` : ""}`;
}

// Decimal texts, added with no float.
function exactSum(texts) {
  const amounts = texts.filter((text) => text !== null);
  const places = amounts.reduce((most, amount) => Math.max(most, placesOf(amount)), 0);
  return amounts.length ? asDecimal(amounts.reduce((sum, amount) => sum + scaled(amount, places), 0n), places) : null;
}

function rounded(amount, places) {
  const own = Math.max(placesOf(amount), places);
  const [units, step] = [scaled(amount, own), 10n ** BigInt(own - places)];
  return asDecimal((units + (units < 0n ? -step : step) / 2n) / step, places);
}

// As `spelt` in dashboard/names.py.
function spelt(amount, places) {
  if (amount === null) return "";
  const text = places === null ? amount.replace(/(?<=\.\d\d+?)0+$/, "") : rounded(rounded(amount, places + 5), places);
  return text.replace(/\d+/, (whole) => grouped(BigInt(whole)));
}

function asCsv(rows) {
  const cell = (text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

// A choice is a list, or a box for the exact value where a list would be too long or would lack some.
function startChoice(label, column, isListed) {
  const order = new Intl.Collator("en", { numeric: true }).compare;
  const values = column.values.map(([text], place) => ({ text, place }));
  if (!isListed || values.length > MOST_OPTIONS) {
    const box = Object.assign(document.createElement("input"), { type: "search", name: column.name, placeholder: "The exact value" });
    label.querySelector("select").replaceWith(box);
    const places = () => new Set(values.filter(({ text }) => text === box.value).map(({ place }) => place));
    return () => box.value && { column, text: box.value, places: places() };
  }
  const list = label.querySelector("select");
  if (column.name !== "_period") values.sort((one, other) => order(one.text, other.text));
  for (const { text, place } of values) list.add(new Option(text, place));
  return () => list.value && { column, text: list.selectedOptions[0].text, places: new Set([Number(list.value)]) };
}

function matching(table, chosen) {
  const places = [...table._period_status.keys()];
  return places.filter((row) => chosen.every(({ column, places: wanted }) => wanted.has(table[column.name][row])));
}

// The table that has all that matches, with those rows and how many of the report's they stand for.
function wholeAnswer(report, chosen) {
  const answer = (table, filters) => {
    if (!filters.every(({ column }) => Object.hasOwn(table, column.name))) return null;
    const rows = matching(table, filters);
    return { table, rows, count: rows.reduce((count, row) => count + (table._rows?.[row] ?? 1), 0) };
  };
  const listed = answer(report.rows, chosen);
  if (report.rows._period_status.length === report.count) return listed;
  const summed = report.sums.map((table) => answer(table, chosen)).find(Boolean);
  // The listed rows will do if they hold all that a wider filter finds.
  const isEnough = (table) => {
    const wider = chosen.filter(({ column }) => Object.hasOwn(table, column.name));
    return answer(table, wider).count === answer(report.rows, wider).count;
  };
  return summed ?? (report.sums.some(isEnough) ? listed : null);
}

async function startReport(element) {
  const report = JSON.parse(await unpacked(element.querySelector("script")));
  const [filters, body, foot, status, more, download, rest] = [".filters", "tbody", "tfoot", "[role=status]", ".more", ".download", ".cut"].map(
    (selector) => element.querySelector(selector),
  );
  const columns = report.columns.filter(({ name }) => name !== "_period");
  const units = columns.filter(({ isUnit }) => isUnit);
  const choices = [...filters.querySelectorAll("label")].map((label) => {
    const column = report.columns.find(({ name }) => name === label.querySelector("select").name);
    const isWhole = report.rows._period_status.length === report.count;
    return startChoice(label, column, isWhole || report.sums.some((table) => Object.hasOwn(table, column.name)));
  });
  const [model, text] = [body.rows[0].cloneNode(true), (column, value) => (column.values ? column.values[value][0] : spelt(value, column.places))];
  let [most, chosen, listed] = [FIRST, [], []];

  function line(cellText) {
    const row = model.cloneNode(true);
    columns.forEach((column, place) => (row.cells[place].textContent = cellText(column)));
    return row;
  }

  function totals(whole, words) {
    const byUnit = new Map();
    for (const row of whole?.rows ?? []) {
      const unit = JSON.stringify(units.map(({ name }) => whole.table[name][row]));
      (byUnit.get(unit) ?? byUnit.set(unit, []).get(unit)).push(row);
    }
    const caption = document.createElement("tr");
    Object.assign(caption.insertCell(), { colSpan: columns.length, textContent: words });
    if (byUnit.size > MOST_UNITS) caption.cells[0].textContent = `For a total, choose one ${units.map(({ name }) => name).join(" and ")}.`;
    if (byUnit.size > MOST_UNITS || !columns.some(({ isSum }) => isSum)) return byUnit.size > MOST_UNITS ? [caption] : [];
    const cell = (rows) => (column) => {
      const values = rows.map((row) => whole.table[column.name]?.[row]);
      return column.isSum ? text(column, exactSum(values)) : column.isUnit ? text(column, values[0]) : column.values ? "" : "not a sum";
    };
    return [caption, ...[...byUnit.values()].map((rows) => line(cell(rows)))];
  }

  function show() {
    chosen = choices.map((choice) => choice()).filter(Boolean);
    listed = matching(report.rows, chosen);
    const whole = wholeAnswer(report, chosen);
    const where = chosen.map(({ column, text: value }) => `${{ _period: "the period", _period_status: "the status" }[column.name] ?? column.name} is ${value}`);
    const scope = `${whole ? grouped(whole.count) : "the"} ${whole?.count === 1 ? "row" : "rows"}${where.length ? ` where ${where.join(" and ")}` : ""}`;
    body.replaceChildren(...listed.slice(0, most).map((row) => line((column) => text(column, report.rows[column.name][row]))));
    const words = !whole ? `No total: this page may lack some of ${scope}.` : whole.count ? `Total of ${where.length ? "" : "all "}${scope}` : "No row matches.";
    foot.replaceChildren(...(report.count > 1 ? totals(whole, words) : []));
    const isAll = whole?.count === listed.length;
    status.textContent = `Showing ${grouped(body.rows.length)} of ${scope}.`;
    rest.hidden = isAll;
    more.hidden = listed.length <= most;
    download.hidden = !isAll || !listed.length;
    download.textContent = `Download ${listed.length === 1 ? "this row" : `these ${grouped(listed.length)} rows`} as CSV`;
    element.classList.toggle("brief", !chosen.length && report.count > FIRST);
  }

  filters.addEventListener("input", () => {
    most = FIRST;
    show();
  });
  more.addEventListener("click", () => {
    most += 100;
    show();
    if (more.hidden) status.focus();
  });
  download.addEventListener("click", () => {
    const cells = (row) => columns.map(({ name, values }) => (values ? values[report.rows[name][row]][1] : (report.rows[name][row] ?? "")));
    const file = new Blob([asCsv([columns.map(({ name }) => name), ...listed.map(cells)])], { type: "text/csv" });
    const name = [report.name, ...chosen.map((one) => one.text)].join("_").replace(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 120);
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${name}.csv` }).click();
  });
  filters.hidden = !choices.length;
  show();
  element.dataset.ready = "";
}

