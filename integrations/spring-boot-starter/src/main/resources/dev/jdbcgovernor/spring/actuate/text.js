// Everything from the server enters the page through element(), and so stays text.

const byId = id => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const badge = (text, tone = '') => element('span', `badge ${tone}`, text);

const button = (className, text, label, onclick) =>
    Object.assign(element('button', className, text), {type: 'button', title: label, ariaLabel: label, onclick});

const copyButton = (what, text, caption = '') =>
    button(caption ? '' : 'icon copy', caption, `Copy the ${what}`, () => copy(what, text));

let toastTimer;

async function copy(what, text) {
  // Browsers offer navigator.clipboard only over HTTPS and on localhost.
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false) || copyByCommand(text);
  byId('toast').textContent = copied ? `Copied the ${what}` : 'The browser does not allow copying. Select the text instead.';
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId('toast').textContent = '', 3000);
}

function copyByCommand(text) {
  document.oncopy = event => {
    event.clipboardData.setData('text/plain', text);
    event.preventDefault();
  };
  const copied = document.execCommand('copy');
  document.oncopy = null;
  return copied;
}

/** What the pointer is pressed on. It must stay, or a drag would select nothing and a click would miss. */
let pressed = null;

function isInUse(parent) {
  const selection = getSelection();
  return (!selection.isCollapsed && parent.contains(selection.anchorNode))
      || parent.querySelector('button:focus-visible') !== null;
}

/** Leaves alone, and marks as held, what the reader has selected or has reached by keyboard. */
function replace(parent, ...children) {
  const held = parent.classList.toggle('held', isInUse(parent));
  const same = children.length === parent.children.length
      && children.every((child, index) => child.isEqualNode(parent.children[index]));
  if (!held && !same && !parent.contains(pressed)) parent.replaceChildren(...children);
}

const count = new Intl.NumberFormat('en', {maximumFractionDigits: 1}).format;
const short = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3}).format;
const words = key => key.replaceAll('_', ' ');
const clock = new Intl.DateTimeFormat('en-GB', {timeStyle: 'medium'}).format;
const dayAndClock = new Intl.DateTimeFormat('en-GB', {dateStyle: 'medium', timeStyle: 'medium'}).format;
const moment = epochMs => (Math.abs(data.now - epochMs) < 12 * 3600e3 ? clock : dayAndClock)(epochMs);

function duration(ms) {
  if (ms < 999.5) return `${Number(ms.toPrecision(ms < 10 ? 2 : 3))} ms`;
  if (ms < 120e3) return `${count(ms / 1e3)} s`;
  if (ms < 7200e3) return `${count(ms / 60e3)} min`;
  return `${count(ms / 3600e3)} h`;
}

/** {queue_full: 3, cleared: 0} reads "3 queue full". */
const breakdown = counts => Object.entries(counts)
    .filter(([, n]) => n > 0).map(([key, n]) => `${count(n)} ${words(key)}`).join(', ');

const matchesFilter = (...texts) => texts.join('\n').toLowerCase().includes(byId('filter').value.trim().toLowerCase());
