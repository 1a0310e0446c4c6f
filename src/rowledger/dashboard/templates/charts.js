"use strict";
// Draws the figures of dashboard/charts.py. Their labels and tooltips come spelt and escaped.

const NARROW = 460;
const figures = new Map();

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

// Where each node's centre stands, from 0 to 1.
function flowPlaces(nodes, height, pad) {
  const columns = [[nodes[0]], nodes.filter((node) => node.source === 0), nodes.filter((node) => node.source > 0)];
  const sum = (column) => column.reduce((total, node) => total + node.value, 0);
  const size = (node) => node.value ?? sum(columns[1]);
  const gaps = (column) => (column.length - 1) * pad;
  const scale = Math.min(...columns.slice(1).filter(sum).map((column) => (height - gaps(column)) / sum(column)));
  const xs = [0.02, columns[2].length ? 0.42 : 0.98, 0.98];
  return columns.flatMap((column, depth) => {
    let top = depth === 2 ? height - gaps(column) - sum(column) * scale : 0;
    return column.map((node) => {
      top += size(node) * scale + pad;
      return { x: xs[depth], y: Math.max(0.001, (top - pad - (size(node) * scale) / 2) / height) };
    });
  });
}

function flowChart(figure, width, height) {
  // A phone has no room for the reasons.
  const nodes = width < NARROW ? figure.nodes.filter((node) => !node.source) : figure.nodes;
  const links = nodes.slice(1);
  // The last column's labels stand in the margin, where no link runs through them.
  const reasons = nodes.filter((node) => node.source);
  const last = reasons.length ? reasons : links;
  const longest = Math.max(...last.map((node) => node.label.replace(/<\/?b>/g, "").length));
  const margin = { t: 12, r: Math.min(width / 2, 7.2 * longest + 12), b: 12, l: 4 };
  const font = { color: colour("ink"), size: 12.5 };
  const pad = 16;
  const places = flowPlaces(nodes, height - margin.t - margin.b, pad);
  const trace = {
    type: "sankey",
    arrangement: "fixed",
    textfont: { ...font, shadow: "none" },
    node: {
      label: nodes.map((node) => (last.includes(node) ? "" : node.label)),
      color: nodes.map((node) => colour(node.tone)),
      customdata: nodes.map((node) => node.tip),
      hovertemplate: "%{customdata}<extra></extra>",
      line: { width: 0 },
      x: places.map((place) => place.x),
      y: places.map((place) => place.y),
      align: "left",
      pad,
      thickness: 12,
    },
    link: {
      source: links.map((node) => node.source),
      target: links.map((node, position) => position + 1),
      value: links.map((node) => node.value),
      color: links.map((node) => `${colour(node.tone)}48`),
      customdata: links.map((node) => node.tip),
      hovertemplate: "%{customdata}<extra></extra>",
    },
  };
  const beside = { xref: "paper", yref: "paper", x: 1, xanchor: "left", yanchor: "middle", xshift: 3, showarrow: false, font };
  const annotations = last.map((node) => ({ ...beside, text: node.label, y: 1 - places[nodes.indexOf(node)].y }));
  return [[trace], { margin, annotations }];
}

function barChart(figure) {
  const sideways = figure.kind === "rules";
  const count = figure.labels.length;
  const dated = figure.kind === "days" && count > 8 && figure.labels[0].length > 4;
  const places = dated ? figure.labels : figure.labels.map((label, position) => position);
  const sums = places.map((place, position) => figure.series.reduce((sum, series) => sum + series.values[position], 0));
  const traces = figure.series.map((series) => ({
    type: "bar",
    name: series.name,
    orientation: sideways ? "h" : "v",
    [sideways ? "y" : "x"]: places,
    [sideways ? "x" : "y"]: series.values,
    width: dated ? undefined : Math.min(0.7, count / 7),
    marker: { color: colour(series.tone), line: { width: 0 } },
    hovertext: figure.tips,
    hoverinfo: "text",
  }));
  const axis = { fixedrange: true, automargin: true, zeroline: false, showgrid: false, ticklabelstandoff: 4 };
  const most = Math.max(...sums);
  const amounts = { ...axis, showgrid: true, gridcolor: colour("rule"), rangemode: "tozero", nticks: 5, tickangle: 0 };
  if (figure.whole && most < 5) Object.assign(amounts, { dtick: 1, range: [0, Math.max(most, 1) * 1.05] });
  const ticks = places.filter((place) => sideways || place % Math.ceil(count / 3) === 0);
  const names = dated
    ? { ...axis, type: "date", nticks: 5, tickangle: 0 }
    : {
        ...axis,
        tickvals: ticks,
        ticktext: ticks.map((place) => figure.labels[place]),
        tickangle: 0,
        range: sideways ? [count - 0.5, -0.5] : [-0.5, count - 0.5],
      };
  return [
    traces,
    {
      [sideways ? "yaxis" : "xaxis"]: names,
      [sideways ? "xaxis" : "yaxis"]: amounts,
      barmode: "stack",
      hovermode: "closest",
      showlegend: true,
      legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom", traceorder: "normal" },
      margin: { t: 8, r: 12, b: 8, l: 8 },
    },
  ];
}

function balanceChart(figure) {
  const points = (places) => ({
    type: "scatter",
    x: places.map((place) => figure.labels[place]),
    y: places.map((place) => figure.values[place]),
    hovertext: places.map((place) => figure.tips[place]),
    hoverinfo: "text",
    cliponaxis: false,
  });
  const line = { color: colour("closed"), width: 2, shape: "hv" };
  const traces = [
    { ...points([...figure.labels.keys()]), name: "balance", mode: figure.labels.length > 40 ? "lines" : "lines+markers", line, marker: { size: 4 } },
    { ...points(figure.breaks), name: "break", mode: "markers", marker: { color: colour("bad"), size: 10, symbol: "diamond" } },
  ];
  const axis = { fixedrange: true, automargin: true, zeroline: false, ticklabelstandoff: 4, nticks: 5, tickangle: 0 };
  return [
    traces,
    {
      xaxis: { ...axis, type: figure.labels.length > 4 ? "date" : "category", showgrid: false },
      yaxis: { ...axis, gridcolor: colour("rule") },
      hovermode: "closest",
      showlegend: true,
      legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom" },
      margin: { t: 8, r: 12, b: 8, l: 8 },
    },
  ];
}

async function drawChart(element) {
  if (!figures.has(element)) figures.set(element, JSON.parse(element.querySelector("script").textContent));
  const figure = figures.get(element);
  const { clientWidth: width, clientHeight: height } = element;
  const [traces, layout] = ({ flow: flowChart, balance: balanceChart }[figure.kind] ?? barChart)(figure, width, height);
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("quiet") };
  const hoverlabel = { bgcolor: colour("card"), bordercolor: colour("quiet"), align: "left", font: { ...font, color: colour("ink") } };
  await Plotly.newPlot(
    element,
    traces.map((trace) => ({ ...trace, hoverlabel })),
    { ...layout, width, height, font, paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)" },
    { displayModeBar: false, showTips: false },
  );
  element.dataset.drawn = width;
}

async function unpacked(element) {
  const packed = Uint8Array.from(atob(element.textContent), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

// A chart is drawn when its entity is unfolded, and again when its width or the colours change.
async function startCharts() {
  const charts = [...document.querySelectorAll(".chart")];
  if (!charts.length) return;
  document.head.append(Object.assign(document.createElement("script"), { textContent: await unpacked(document.getElementById("library")) }));
  let drawing = Promise.resolve();
  const drawAll = (anew) => {
    drawing = drawing.then(async () => {
      if (anew) charts.forEach((chart) => delete chart.dataset.drawn);
      for (const chart of charts) {
        if (chart.clientWidth && chart.closest("details").open && chart.dataset.drawn !== String(chart.clientWidth)) await drawChart(chart);
      }
    });
  };
  document.addEventListener("toggle", () => drawAll(false), true);
  addEventListener("resize", () => drawAll(false));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(true));
  drawAll(false);
}

startCharts();
