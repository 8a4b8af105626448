const MAX_SHOWN_QUEUES = 12;
const MAX_SAMPLE_GAP_SECONDS = 15;

/** One queue: what has been sampled since the page opened and, while it is shown, its row. */
class Queue {
  samples = [];

  constructor(governor) {
    this.governor = governor;
  }

  record(now, second) {
    const before = this.now;
    const elapsed = second - this.second;
    this.now = now;
    this.second = second;
    const sample = {second, running: this.running(), waiting: now.waiting, limit: now.limit < 0 ? null : now.limit};
    // Counts start again when the application does.
    if (before && elapsed <= MAX_SAMPLE_GAP_SECONDS && now.executions >= before.executions && now.refusals >= before.refusals) {
      const grown = key => now[key] - before[key];
      const mean = (total, times) => grown(times) > 0 ? grown(total) / grown(times) : null;
      sample.executed = grown('executions') / elapsed;
      sample.refused = grown('refusals') / elapsed;
      sample.execution = mean('totalExecutionMs', 'executions');
      sample.wait = mean('totalWaitMs', 'waits');
    } else if (before) {
      this.samples.push({second: second - elapsed / 2});
    }
    this.samples = [...this.samples.filter(old => second - old.second <= HISTORY_SECONDS), sample];
  }

  running() {
    return Math.max(this.now.running, this.now.limit < 0 ? this.now.executing : 0);
  }

  /** Trouble first, then traffic. It looks back as far as the charts do, so rows seldom move. */
  urgency() {
    const any = test => this.samples.some(test);
    return any(s => s.waiting > 0 || s.refused > 0) ? 2 : any(s => s.running > 0 || s.executed > 0) ? 1 : 0;
  }

  state() {
    const {limit, maxQueueSize, waiting, mode} = this.now;
    if (mode === 'observe') return badge('observing');
    if (limit === 0) return badge(maxQueueSize === 0 ? 'closed' : 'paused', 'bad');
    if (this.samples.slice(-3).some(sample => sample.refused > 0)) return badge('refusing', 'bad');
    if (waiting > 0) return badge('queueing', 'wait');
    return limit < 0 ? badge('no limit') : badge('no wait', 'good');
  }

  show(several) {
    if (!this.node) {
      this.summary = element('div', '');
      this.charts = [
        new Chart([{key: 'waiting', tone: 'wait'}, {key: 'running', tone: 'work'}, {key: 'limit', tone: 'limit'}], short),
        new Chart([{key: 'refused', tone: 'bad'}, {key: 'executed', tone: 'work'}], short),
        new Chart([{key: 'wait', tone: 'wait'}, {key: 'execution', tone: 'work'}], duration, {sparse: true}),
      ];
      this.node = element('div', 'queue', this.summary, ...this.charts.map(chart => chart.node));
    }
    replace(this.summary, ...this.describe(several));
    this.charts.forEach(chart => chart.draw(this.samples));
    return this.node;
  }

  hide() {
    this.charts?.forEach(chart => chart.destroy());
    this.node?.remove();
    this.node = this.charts = undefined;
  }

  describe(several) {
    const queue = this.now;
    const figure = (label, value, most, tone) => element('div', `${label} ${value > 0 ? tone : ''}`,
        element('b', '', short(value)), most >= 0 ? ` / ${short(most)}` : '', element('span', 'soft', label));
    const refusals = breakdown(queue.refusalsByReason);
    const loans = breakdown(queue.loansByKind);
    const notes = [
      several.governors && `Governor ${this.governor}`,
      several.warehouses && `Warehouse ${queue.warehouse}`,
      queue.properties.max_concurrency === 'auto' && `Automatic limit, up to ${count(queue.maxConcurrency)}`,
      queue.mode === 'observe' && `Would have waited: ${count(queue.wouldHaveWaited)}, been refused: ${count(queue.wouldHaveBeenRefused)}`,
      refusals && `Refused: ${refusals}`,
      queue.overruns > 0 && `Ran past their timeout: ${count(queue.overruns)}`,
      loans && `Slots lent: ${loans}`,
    ];
    return [
      element('div', 'title', element('h3', '', queue.name), this.state(),
          queue.computingResource === 'local' ? '' : badge(queue.computingResource)),
      element('div', 'figures',
          figure('running', this.running(), queue.limit, ''),
          figure('waiting', queue.waiting, queue.limit < 0 ? -1 : queue.maxQueueSize, 'wait'),
          figure('refused', queue.refusals, -1, '')),
      ...notes.filter(Boolean).map(note => element('div', 'soft', note)),
    ];
  }
}

/** The section with a row for each queue. */
class Queues {
  all = new Map();

  record(governors, second) {
    const current = new Map();
    governors.forEach(({number, queues}) => queues.forEach(now => {
      const key = JSON.stringify([number, now.warehouse, now.name]);
      const queue = this.all.get(key) ?? new Queue(number);
      queue.record(now, second);
      current.set(key, queue);
    }));
    this.all.forEach((queue, key) => current.has(key) || queue.hide());
    this.all = current;
  }

  render() {
    const all = [...this.all.values()];
    const matching = all.filter(({now}) => matchesFilter(now.name, now.warehouse));
    const isDefault = ({now}) => now.name.toLowerCase() === 'default_queue';
    const chosen = matching.sort((a, b) => b.urgency() - a.urgency() || isDefault(a) - isDefault(b))
        .slice(0, MAX_SHOWN_QUEUES);
    const differ = property => new Set(all.map(property)).size > 1;
    const several = {governors: differ(({governor}) => governor), warehouses: differ(({now}) => now.warehouse)};
    all.filter(queue => !chosen.includes(queue)).forEach(queue => queue.hide());

    const rows = document.querySelector('#queues .rows');
    chosen.map(queue => queue.show(several))
        .forEach((row, index) => rows.children[index] === row || rows.insertBefore(row, rows.children[index] ?? null));
    const left = matching.length - chosen.length;
    document.querySelector('#queues > .note').textContent =
        all.length === 0 ? 'No pool is governed.'
        : matching.length === 0 ? 'No queue matches the filter.'
        : left > 0 ? `${count(left)} more, none of them busier. Filter by name to see one.` : '';
  }
}
