// The incidents, the changes of the rules, and the advice.

function incidentItem(incident) {
  const {startEpochMs, endEpochMs, ongoing, summary} = incident;
  const lasted = duration(Math.round((endEpochMs - startEpochMs) / 1000) * 1000);
  return element('li', '',
      element('time', '', moment(startEpochMs)),
      element('span', 'kind', badge(ongoing && data.now - endEpochMs < 5000 ? `incident, ${lasted} so far` : `incident, ${lasted}`, 'bad')),
      element('p', '', summary),
      element('span', 'actions',
          data.now - endEpochMs < HOUR_MS
              ? button('', 'Show', 'Show this incident in the charts and the query log', () => showIncident(incident)) : '',
          copyButton('summary', `Incident from ${dayAndClock(startEpochMs)} to ${dayAndClock(endEpochMs)}. ${summary}`, 'Copy')));
}

const rulesChangeItem = ({epochMs, summary}) => element('li', '',
    element('time', '', moment(epochMs)), element('span', 'kind', badge('new rules', 'rule')), element('p', '', summary));

function renderStory() {
  const timeOf = event => event.startEpochMs ?? event.epochMs;
  const all = [...rowsOf('incidents'), ...rowsOf('rules-changes')].sort((a, b) => timeOf(b) - timeOf(a));
  const shown = all.filter(event => matchesFilter(event.summary));
  byId('story').querySelector('.note').textContent = all.length === 0 ? '' : 'newest first, and marked in the charts';
  replace(byId('story').querySelector('.scroll'), shown.length === 0
      ? element('p', '', all.length === 0 ? 'There has been no incident, and no change of the rules.' : 'Nothing matches the filter.')
      : element('ul', '', ...shown.map(event => event.startEpochMs ? incidentItem(event) : rulesChangeItem(event))));
}

const adviceItem = ({kind, subject, evidence, action}) => element('article', '',
    element('div', 'title', badge(kind, 'work'), element('h3', '', subject)),
    element('p', '', evidence),
    element('div', 'action', element('pre', '', action), copyButton('action', action, 'Copy')));

/** Advice may ask the database, so it is never polled. */
async function askForAdvice({target}) {
  if (target.ariaDisabled) return;
  const note = byId('advice').querySelector('.note');
  // A button that is really disabled would lose the keyboard's focus.
  target.ariaDisabled = true;
  note.textContent = 'Working it out';
  try {
    const {rows} = await read('/advice', 60_000);
    byId('advice').lastElementChild.replaceChildren(...rows.map(adviceItem));
    note.textContent = rows.length === 0
        ? `At ${clock(Date.now())}, nothing that had been measured called for a change.`
        : `From ${clock(Date.now())}, the most valuable first. Nothing has been applied.`;
  } catch (error) {
    note.textContent = error.message;
  }
  target.ariaDisabled = null;
}
