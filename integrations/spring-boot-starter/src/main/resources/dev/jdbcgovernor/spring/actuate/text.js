// Everything from the server enters the page through element(), and so stays text.

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const badge = (text, tone = '') => element('span', `badge ${tone}`, text);

/** Leaves alone what the reader has selected, so that it can be copied. */
function replace(parent, ...children) {
  const selection = getSelection();
  if (selection.isCollapsed || !parent.contains(selection.anchorNode)) {
    parent.replaceChildren(...children);
  }
}

const count = new Intl.NumberFormat('en', {maximumFractionDigits: 1}).format;
const short = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3}).format;
const words = key => key.replaceAll('_', ' ');
const clock = epochMs => new Date(epochMs).toLocaleTimeString('en-GB');

function duration(ms) {
  if (ms < 999.5) return `${Number(ms.toPrecision(ms < 10 ? 2 : 3))} ms`;
  if (ms < 120e3) return `${count(ms / 1e3)} s`;
  if (ms < 7200e3) return `${count(ms / 60e3)} min`;
  return `${count(ms / 3600e3)} h`;
}

/** {queue_full: 3, cleared: 0} reads "3 queue full". */
const breakdown = counts => Object.entries(counts)
    .filter(([, n]) => n > 0).map(([key, n]) => `${count(n)} ${words(key)}`).join(', ');

function matchesFilter(...texts) {
  const wanted = document.getElementById('filter').value.trim().toLowerCase();
  return texts.join('\n').toLowerCase().includes(wanted);
}
