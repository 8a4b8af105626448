const FLOOD_SECONDS = 6;
const PHASES = {
  QUIET: '1 of 4: orders alone.',
  UNPROTECTED: '2 of 4: a flood with all protection off. The reports take the whole pool.',
  NO_RULE: '3 of 4: the same flood with no rule. The governor keeps connections free for the orders.',
  WITH_RULE: '4 of 4: a rule lets one report run at a time, which also leaves the processor to the orders.',
};

const byId = id => document.getElementById(id);
const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
const duration = ms => ms < 1000 ? `${Number(ms.toPrecision(2))} ms` : `${Number((ms / 1000).toFixed(1))} s`;
const between = (least, most) => least + Math.floor(Math.random() * (most - least + 1));
const someOrder = () => ({customerId: between(1, 100_000), productId: between(1, 100), quantity: 1});

async function call(path, body) {
  const response = await fetch(path, !body ? {signal: AbortSignal.timeout(60_000)} : {
    method: 'POST',
    headers: {'Content-Type': 'application/json'},
    body: JSON.stringify(body),
  });
  if (response.ok) return response.status === 202 ? {} : response.json();
  const {detail} = await response.json().catch(() => ({}));
  throw new Error(detail ?? `HTTP ${response.status}`);
}

/** Runs a button's action, and shows its result or error beside it. */
async function act(button, action) {
  const output = button.nextElementSibling;
  button.disabled = true;
  output.className = '';
  try {
    output.value = await action();
  } catch (error) {
    output.value = error.message;
    output.className = 'failed';
  }
  button.disabled = false;
}

const axis = {stroke: colour('soft'), ticks: {show: false}, grid: {stroke: colour('line'), width: 1}};
const DECADES = [1, 10, 100, 1000, 10_000, 100_000];
const chart = new uPlot({
  width: byId('chart').clientWidth,
  height: 280,
  legend: {show: false},
  cursor: {show: false},
  scales: {
    x: {time: false, range: (plot, first, last) => [0, Math.max(30, last + 1)]},
    y: {distr: 3, range: (plot, least, most) => [least && least < 1 ? 0.1 : 1, most > 10_000 ? 100_000 : 10_000]},
  },
  axes: [
    {...axis, size: 30, grid: {show: false}, values: (plot, at) => at.map(second => `${second} s`)},
    {...axis, size: 60, splits: () => DECADES, filter: (plot, at) => at, values: (plot, at) => at.map(duration)},
  ],
  series: [{}, ...Object.keys(PHASES).map(kind => ({
    stroke: colour(kind),
    paths: () => null,
    points: {show: true, size: 5, fill: colour(kind)},
  }))],
}, [[], ...Object.keys(PHASES).map(() => [])], byId('chart'));
new ResizeObserver(() => chart.setSize({width: byId('chart').clientWidth, height: 280})).observe(byId('chart'));

function figures({orders, reportsDone, reportsRefused, reportsFailed}) {
  const times = orders.filter(order => order.placed).map(order => order.millis).sort((a, b) => a - b);
  return [
    ...[times[times.length >> 1], times.at(-1)].map(ms => ms === undefined ? '–' : duration(ms)),
    times.length, orders.length - times.length, reportsDone, reportsRefused, reportsFailed,
  ];
}

let shown;

function show(phases) {
  // Figures that have not changed stay, so that they can be selected.
  if (shown === JSON.stringify(phases)) return;
  shown = JSON.stringify(phases);
  const orders = phases.flatMap(({kind, orders}) => orders.map(order => ({kind, ...order})))
      .filter(order => order.placed).sort((a, b) => a.second - b.second);
  chart.setData([
    orders.map(order => order.second),
    ...Object.keys(PHASES).map(kind => orders.map(order => order.kind === kind ? order.millis : null)),
  ]);
  byId('chart').ariaLabel = `A chart of ${orders.length} orders`;
  for (const kind of Object.keys(PHASES)) {
    const phase = phases.find(each => each.kind === kind);
    const row = byId(kind);
    row.replaceChildren(row.firstElementChild);
    (phase ? figures(phase) : Array(7).fill('–')).forEach(text => row.insertCell().append(text));
  }
}

function say(text, failed = false) {
  Object.assign(byId('progress'), {value: text, className: failed ? 'failed' : ''});
}

/** Always runs, so the page also follows a flood that another tab has started. */
async function followFloods() {
  let wasRunning = false;
  for (;;) {
    try {
      const {running, phases, failure} = await call('flood');
      byId('flood').disabled = running;
      if (running || failure || phases.length > 0) {
        show(phases);
        say(failure ?? (running ? PHASES[phases.at(-1)?.kind] ?? 'Warming up' : 'Done.'), Boolean(failure));
        wasRunning = running;
      } else if (wasRunning) {
        say('The flood was cut off, because the shop has restarted.', true);
      } else {
        say('It takes about a minute, and stops by itself.');
      }
    } catch (error) {
      say(`No news from the shop (${error.message}). Still trying.`, true);
    }
    await new Promise(resume => setTimeout(resume, 500));
  }
}

async function startFlood() {
  byId('not-started').value = '';
  try {
    await call('flood', {seconds: FLOOD_SECONDS});
  } catch (error) {
    // If another tab was quicker, the page follows that flood.
    if (!(await call('flood').catch(() => ({}))).running) byId('not-started').value = error.message;
  }
}

/** A request by hand, with the time that it took. */
const timed = (path, body, describe) => ({target}) => act(target, async () => {
  const began = performance.now();
  const answer = await call(path, body?.());
  return `${describe(answer)} (${duration(performance.now() - began)})`;
});

byId('flood').onclick = startFlood;
byId('order').onclick = timed('orders', someOrder, ({id}) => `Order ${id} is placed`);
byId('report').onclick = timed('reports/bought-together', null,
    ([top]) => `${top.customers} customers bought both product ${top.product} and product ${top.otherProduct}`);
byId('import').onclick = timed('imports', () => Array.from({length: 6000}, someOrder),
    ({orders}) => `${orders.toLocaleString('en')} orders are in. The console will show an ANALYZE of their table`);

show([]);
followFloods();
