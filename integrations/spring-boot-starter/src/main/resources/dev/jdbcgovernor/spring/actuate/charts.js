const HISTORY_SECONDS = 300;
const MIN_SPAN_SECONDS = 30;
const WHOLE_STEPS = Array.from({length: 10}, (unused, power) => [1, 2, 5].map(step => step * 10 ** power)).flat();

/** A chart of some of a queue's sampled values. All charts share one cursor. */
class Chart {
  /** Each line is {key, tone}: which value of a sample it draws, and in which colour. Sparse ones get dots. */
  constructor(lines, format, {sparse = false} = {}) {
    this.lines = lines;
    this.reading = element('div', 'reading');
    this.node = element('div', 'chart');
    const colour = (tone, alpha = '') => () =>
        getComputedStyle(document.body).getPropertyValue(`--${tone}`).trim() + alpha;
    const axis = {stroke: colour('soft'), font: '10px system-ui, sans-serif', ticks: {show: false}, gap: 4};
    this.plot = new uPlot({
      width: 300,
      height: 112,
      padding: [8, 22, 0, 0],
      legend: {show: false},
      cursor: {y: false, drag: {x: false}, sync: {key: 'queues'}},
      scales: {
        x: {range: (plot, first, last) => [Math.min(first, last - MIN_SPAN_SECONDS), last]},
        y: {range: (plot, least, most) => [0, Math.max(most, 1) * 1.15]},
      },
      axes: [
        {...axis, size: 22, space: 85, grid: {show: false}, values: (plot, at) => at.map(s => clock(s * 1000))},
        {...axis, size: 46, space: 24, incrs: sparse ? undefined : WHOLE_STEPS, grid: {stroke: colour('line'), width: 1}, values: (plot, at) => at.map(v => format(v))},
      ],
      series: [{}, ...lines.map(({tone}) => ({
        stroke: colour(tone),
        width: 1.5,
        points: {show: sparse, size: 3, fill: colour(tone)},
        dash: tone === 'limit' ? [2, 3] : undefined,
        fill: tone === 'limit' || sparse ? undefined : colour(tone, '1f'),
      }))],
      hooks: {setCursor: [plot => this.showReading(plot, format)]},
    }, [[], ...lines.map(() => [])], this.node);
    this.node.append(this.reading);
    this.resizer = new ResizeObserver(() => this.plot.setSize({width: this.node.clientWidth, height: 112}));
    this.resizer.observe(this.node);
  }

  draw(samples) {
    this.plot.setData([
      samples.map(sample => sample.second),
      ...this.lines.map(({key}) => samples.map(sample => sample[key] ?? null)),
    ]);
  }

  showReading(plot, format) {
    const at = plot.cursor.idx;
    this.reading.textContent = at == null ? '' : this.lines
        .map(({key}, line) => [key, plot.data[line + 1][at]])
        .filter(([, value]) => value != null)
        .map(([key, value]) => `${key} ${format(value)}`).join(' · ');
  }

  destroy() {
    this.resizer.disconnect();
    this.plot.destroy();
  }
}
