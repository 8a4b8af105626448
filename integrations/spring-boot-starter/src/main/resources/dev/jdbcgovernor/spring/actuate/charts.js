const CHART_HEIGHT = 104;
const WHOLE_STEPS = Array.from({length: 10}, (unused, power) => [1, 2, 5].map(step => step * 10 ** power)).flat();

/** No step is over twice the one before, so that a narrow chart always has room for a label. */
const TIME_STEPS = [5, 10, 15, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 3600, 7200, 14_400, 28_800].map(s => s * 1000);

const colour = (tone, alpha = '') => getComputedStyle(document.body).getPropertyValue(`--${tone}`).trim() + alpha;

/** A chart of one pool or queue. All charts share one cursor. */
class Chart {
  /** Each line is [label, key, tone]: its name, which value of a point it draws, and its colour. Sparse ones get dots. */
  constructor(title, lines, format, {sparse = false} = {}) {
    Object.assign(this, {title, lines, format});
    this.caption = element('figcaption', '');
    this.node = element('figure', 'chart', this.caption);
    const axis = {stroke: () => colour('soft'), font: '10px system-ui, sans-serif', ticks: {show: false}, gap: 4};
    this.plot = new uPlot({
      width: 300,
      height: CHART_HEIGHT,
      padding: [6, 22, 0, 0],
      legend: {show: false},
      cursor: {y: false, drag: {x: false}, sync: {key: 'all', scales: ['x', null]}},
      scales: {
        x: {time: false, range: () => [period().from, period().to]},
        y: {range: (plot, least, most) => [0, Math.max(most, 1) * 1.15]},
      },
      axes: [
        {
          ...axis, size: 22, space: 58, incrs: TIME_STEPS, grid: {show: false},
          values: (plot, at, index, space, step) => at.map(ms => clock(ms).slice(0, step < 60e3 ? 8 : 5)),
        },
        {
          ...axis, size: 46, space: 22, incrs: sparse ? undefined : WHOLE_STEPS, grid: {stroke: () => colour('line'), width: 1},
          values: (plot, at) => at.map(value => format(value)),
        },
      ],
      series: [{}, ...lines.map(([, , tone]) => ({
        stroke: () => colour(tone),
        width: 1.5,
        points: {show: sparse, size: 3, fill: () => colour(tone)},
        ...tone === 'limit' ? {dash: [2, 3], paths: uPlot.paths.stepped({align: 1})}
            : sparse ? {} : {fill: () => colour(tone, '1f')},
      }))],
      hooks: {drawAxes: [markEvents], setCursor: [plot => this.describe(plot)]},
    }, [[], ...lines.map(() => [])], this.node);
    this.resizer = new ResizeObserver(() => this.plot.setSize({width: this.node.clientWidth, height: CHART_HEIGHT}));
    this.resizer.observe(this.node);
    this.describe(this.plot);
  }

  draw(points) {
    this.plot.setData([
      points.map(point => point.epochMs),
      ...this.lines.map(([, key]) => points.map(point => point[key] ?? null)),
    ]);
  }

  /** Under the pointer, the caption has the time and the values in place of the title. */
  describe({cursor: {idx}, data: [times, ...values]}) {
    const time = times[idx];
    this.caption.replaceChildren(
        element('b', '', time ? clock(time) : this.title),
        ...this.lines.map(([label, , tone], line) =>
            element('i', tone, values[line][idx] == null ? label : `${label} ${this.format(values[line][idx])}`)));
  }

  destroy() {
    this.resizer.disconnect();
    this.plot.destroy();
  }
}

/** Shades the incidents, and draws a line at each change of the rules. */
function markEvents(plot) {
  const {ctx, bbox: {left, top, width, height}} = plot;
  const x = epochMs => Math.max(left, Math.min(left + width, plot.valToPos(epochMs, 'x', true)));
  ctx.save();
  ctx.fillStyle = colour('bad', '14');
  for (const {startEpochMs, endEpochMs} of rowsOf('incidents')) {
    ctx.fillRect(x(startEpochMs), top, x(endEpochMs) - x(startEpochMs), height);
  }
  ctx.fillStyle = colour('rule');
  rowsOf('rules-changes').map(({epochMs}) => x(epochMs)).filter(at => at > left && at < left + width)
      .forEach(at => ctx.fillRect(Math.round(at), top, devicePixelRatio, height));
  ctx.restore();
}

/** The rows of a section, each with a summary and charts. A row keeps its charts while it is shown. */
class ChartRows {
  rows = new Map();

  constructor(section, makeCharts) {
    Object.assign(this, {section, makeCharts});
  }

  /** Each row is {key, summary, points}. */
  render(wanted, note) {
    for (const [key, {node, charts}] of this.rows) {
      if (!wanted.some(row => row.key === key)) {
        charts.forEach(chart => chart.destroy());
        node.remove();
        this.rows.delete(key);
      }
    }
    const parent = this.section.querySelector('.rows');
    wanted.forEach(({key, summary, points}, index) => {
      if (!this.rows.has(key)) {
        const charts = this.makeCharts();
        const node = element('div', 'row', element('div', 'summary'), ...charts.map(chart => chart.node));
        this.rows.set(key, {node, charts});
      }
      const {node, charts} = this.rows.get(key);
      replace(node.firstChild, ...summary);
      charts.forEach(chart => chart.draw(points));
      if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
    });
    this.section.querySelector(':scope > .note').textContent = note;
  }
}

/** A large number in a row's summary. It has its tone unless it is 0. */
const figure = (label, value, most, tone = '') => element('div', value > 0 ? tone : '',
    element('b', '', short(value)), most >= 0 ? ` / ${short(most)}` : '', element('span', 'soft', label));

const notes = (...lines) => lines.filter(Boolean).map(line => element('div', 'soft', line));
