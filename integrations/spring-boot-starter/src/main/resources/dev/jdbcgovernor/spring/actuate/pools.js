const MAX_SHOWN_HOLDERS = 4;

const poolRows = new ChartRows(byId('pools'), () => [
  new Chart('Connections', [['in use', 'running', 'work'], ['waiting', 'waiting', 'wait'], ['size', 'limit', 'limit']], short),
  new Chart('Per second', [['waited', 'waited', 'wait'], ['refused', 'refused', 'bad']], short),
  new Chart('Mean time', [['wait', 'wait', 'wait']], duration, {sparse: true}),
]);

const isExhausted = ({inUse, size}) => size > 0 && inUse >= size;

function poolBadge(pool, governor) {
  if (isExhausted(pool)) return badge('exhausted', 'bad');
  if (isRefusing(governor, '', pool.name)) return badge('refusing', 'bad');
  if (pool.waiting > 0) return badge('holding back', 'wait');
  return badge('no wait', 'good');
}

/** The callers that hold a pool, as a bar and as a list. A click on one filters the page by it. */
function holdersOf(pool) {
  const byCaller = new Map();
  rowsOf('connections').filter(row => row.pool === pool.name && row.state !== 'waiting')
      .forEach(row => byCaller.set(row.caller, [...byCaller.get(row.caller) ?? [], row]));
  const holders = [...byCaller.values()].sort((a, b) => b.length - a.length);
  const tone = index => index < MAX_SHOWN_HOLDERS ? `holder${index}` : 'limit';
  const bar = element('div', 'bar', ...holders.map((held, index) => {
    const part = element('span', tone(index));
    part.style.width = `${100 * held.length / Math.max(pool.size, pool.inUse, 1)}%`;
    return part;
  }));
  const more = holders.length - MAX_SHOWN_HOLDERS;
  return element('div', 'holders', bar,
      ...holders.slice(0, MAX_SHOWN_HOLDERS).map((held, index) => {
        const [{caller, heldMs, state}] = held;
        return element('div', `holder ${tone(index)}`,
            element('b', '', count(held.length)), ' ',
            button('link', caller, `Filter by ${caller}`, () => setFilter(caller)), ' ',
            element('span', 'soft', `oldest ${duration(heldMs)}, ${state}`));
      }),
      ...notes(holders.length === 0 && 'Nobody holds a connection.', more > 0 && `and ${count(more)} more`));
}

function renderPools() {
  const rows = data.governors.flatMap(({number, pools}) => pools.map((pool, index) => ({
    key: `${number} ${index}`,
    points: pointsOf(number, '', pool.name),
    summary: [
      element('div', 'title', element('h2', '', pool.name), poolBadge(pool, number)),
      element('div', 'figures',
          figure('in use', pool.inUse, pool.size > 0 ? pool.size : -1, isExhausted(pool) ? 'bad' : ''),
          figure('waiting', pool.waiting, -1, 'wait'),
          figure('refused', pool.timeouts + pool.refusals, -1)),
      ...notes(
          pool.reserve > 0 ? `The gate keeps ${count(pool.reserve)} for quick callers` : 'The gate is off',
          pool.timeouts + pool.refusals > 0 && `Refused: ${breakdown({timed_out: pool.timeouts, for_request_threads: pool.refusals})}`),
      holdersOf(pool),
    ],
  })));
  poolRows.render(rows, rows.length === 0 ? 'No pool has a gate, so this page cannot show who holds the connections.' : '');
}
