const MAX_SHOWN_QUEUES = 12;

const queueRows = new ChartRows(byId('queues'), () => [
  new Chart('Statements', [['running', 'running', 'work'], ['waiting', 'waiting', 'wait'], ['limit', 'limit', 'limit']], short),
  new Chart('Per second', [['executed', 'executed', 'work'], ['refused', 'refused', 'bad']], short),
  new Chart('Mean time', [['execution', 'execution', 'work'], ['wait', 'wait', 'wait']], duration, {sparse: true}),
]);

function queueBadge({governor, warehouse, name, limit, maxQueueSize, waiting, mode}) {
  if (mode === 'observe') return badge('observing');
  if (limit === 0) return badge(maxQueueSize === 0 ? 'closed' : 'paused', 'bad');
  if (isRefusing(governor, warehouse, name)) return badge('refusing', 'bad');
  if (waiting > 0) return badge('queueing', 'wait');
  return limit < 0 ? badge('no limit') : badge('no wait', 'good');
}

function queueSummary(queue, several) {
  const refusals = breakdown(queue.refusalsByReason);
  const loans = breakdown(queue.loansByKind);
  return [
    element('div', 'title', element('h3', '', queue.name), queueBadge(queue),
        queue.computingResource === 'local' ? '' : badge(queue.computingResource)),
    element('div', 'figures',
        figure('running', Math.max(queue.running, queue.limit < 0 ? queue.executing : 0), queue.limit),
        figure('waiting', queue.waiting, queue.limit < 0 ? -1 : queue.maxQueueSize, 'wait'),
        figure('refused', queue.refusals, -1)),
    ...notes(
        several('governor') && `Governor ${queue.governor}`,
        several('warehouse') && `Warehouse ${queue.warehouse}`,
        queue.properties.max_concurrency === 'auto' && `Automatic limit, up to ${count(queue.maxConcurrency)}`,
        queue.mode === 'observe' && `Would have waited: ${count(queue.wouldHaveWaited)}, been refused: ${count(queue.wouldHaveBeenRefused)}`,
        refusals && `Refused: ${refusals}`,
        queue.overruns > 0 && `Ran past their timeout: ${count(queue.overruns)}`,
        loans && `Slots lent: ${loans}`),
  ];
}

/** Refusals come first, then waits, then traffic. It looks as far back as the charts do, so rows seldom move. */
function urgencyOf(queue, points) {
  const level = [p => p.refused > 0, p => p.waiting > 0 || p.waited > 0, p => p.running > 0 || p.executed > 0, () => true];
  const rank = level.findIndex(test => [...points, queue].some(test));
  return {rank, latest: points.findLast(level[rank])?.epochMs ?? data.now};
}

function renderQueues() {
  const all = data.governors.flatMap(({number, queues}) => queues.map(queue => ({...queue, governor: number})));
  const queuesOf = row => row.queues ?? row.queue ?? rowsOf('digests').find(({digest}) => digest === row.digest)?.queues;
  const linked = new Set(statementsInFilter().flatMap(queuesOf));
  const matching = all.filter(({name, warehouse}) => matchesFilter(name, warehouse) || linked.has(name)).map(queue => {
    const points = pointsOf(queue.governor, queue.warehouse, queue.name);
    return {queue, points, ...urgencyOf(queue, points)};
  });
  const chosen = [...matching].sort((a, b) => a.rank - b.rank || b.latest - a.latest).slice(0, MAX_SHOWN_QUEUES);
  const isDefault = ({queue}) => queue.name.toLowerCase() === 'default_queue';
  const several = property => all.some(queue => queue[property] !== all[0][property]);
  const left = matching.length - chosen.length;
  queueRows.render(
      matching.filter(row => chosen.includes(row))
          .sort((a, b) => a.rank - b.rank || isDefault(a) - isDefault(b))
          .map(({queue, points}) => ({
            key: `${queue.governor} ${loadKey(queue.warehouse, queue.name)}`,
            summary: queueSummary(queue, several),
            points,
          })),
      all.length === 0 ? 'No pool is governed.'
          : matching.length === 0 ? 'No queue matches the filter.'
          : left > 0 ? `${count(left)} more, with less trouble. Filter by name to see one.` : '');
}
