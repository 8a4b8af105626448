let paused = false;
let lastHeard;
let problem;

/** Ends the sleep of each loop. */
const wakers = new Map();

/** A loop never has two requests under way, so a slow application is not asked more. */
async function repeat(seconds, step) {
  for (;;) {
    if (!paused) await step();
    await new Promise(wake => {
      wakers.set(step, wake);
      setTimeout(wake, seconds * 1000);
    });
  }
}

const wakeAll = () => wakers.forEach(wake => wake());

function renderStatus() {
  const [text, tone] = problem ? ['Not live', 'bad']
      : paused ? ['Paused', 'wait']
      : document.querySelector('.held') ? ['Partly held', 'wait']
      : lastHeard ? ['Live', 'good'] : ['Connecting', ''];
  // A screen reader would announce the same text again.
  if (byId('status').textContent !== text) Object.assign(byId('status'), {textContent: text, className: tone});
  document.body.classList.toggle('stale', Boolean(problem));
  byId('problem').hidden = !problem;
  if (problem) {
    replace(byId('problem'), element('span', '',
        `${problem.message}. ${lastHeard ? `Last heard at ${clock(lastHeard)}. ` : ''}`,
        problem instanceof SignedOut ? button('', 'Sign in again', 'Sign in again', () => location.reload()) : 'Still trying.'));
  }
}

function facts({number, counters, fleet, blocks, rulesProblem}, index, governors) {
  const fact = (label, value, tone = '') => element('span', tone, `${label} `, element('b', '', value));
  const {cacheHits, cacheMisses, unparsedStatements, analyzeRuns, blockedStatements} = counters;
  const statements = cacheHits + cacheMisses;
  const members = `${count(fleet.members.length)} member${fleet.members.length === 1 ? '' : 's'}`;
  return element('p', '',
      governors.length > 1 ? fact('Governor', number) : '',
      fleet.state === 'NONE' ? '' : Object.assign(fleet.state === 'JOINED'
          ? fact('Fleet', `${members}, and this page shows ${fleet.member}`, 'good')
          : fact('Fleet', `Redis is out of reach, so ${fleet.member} keeps to its share of each limit`, 'bad'),
          {title: fleet.members.join('\n')}),
      rulesProblem ? fact('The last good rules stay in force:', rulesProblem, 'bad') : '',
      fact('Statements', count(statements)),
      fact('Cache hits', statements === 0 ? 'none' : `${count(Math.floor(1000 * cacheHits / statements) / 10)}%`),
      fact('Unparsed', count(unparsedStatements)),
      blockedStatements ? fact('Refused by a block', count(blockedStatements)) : '',
      fact('ANALYZE', breakdown(analyzeRuns) || 'none', analyzeRuns.failed > 0 ? 'bad' : ''),
      ...Object.entries(blocks).map(([digest, until]) =>
          fact(`Blocked until ${moment(Date.parse(until))}`, digest, 'bad')));
}

function renderOverview() {
  if (!lastHeard) return;
  replace(byId('facts'), ...data.governors.map(facts));
  renderPools();
  renderQueues();
}

function render() {
  renderOverview();
  renderStory();
  Object.keys(TABLES).forEach(renderTable);
  renderStatus();
}

/** The page opens on the shortest period that has the latest incident. */
function choosePeriod([latest]) {
  const age = latest && data.now - latest.endEpochMs < HOUR_MS ? data.now - latest.startEpochMs : 0;
  byId('period').value = [300, 900].find(seconds => age < seconds * 1000) ?? 3600;
}

async function refreshOverview() {
  try {
    const [{application, governors}, timelines, incidents, rulesChanges, connections] = await Promise.all([
      read(''), readTimelines(), read('/incidents'), read('/rules-changes'), read('/connections')]);
    if (paused) return;
    data.governors = governors;
    data.lists.set('incidents', incidents).set('rules-changes', rulesChanges).set('connections', connections);
    addTimelines(timelines);
    if (!lastHeard) choosePeriod(incidents.rows);
    lastHeard = Date.now();
    problem = undefined;
    const exhausted = governors.some(({pools}) => pools.some(isExhausted));
    document.title = [exhausted && 'Pool exhausted', application, 'JDBC Governor'].filter(Boolean).join(' · ');
    byId('application').textContent = application;
    renderOverview();
    renderStory();
    renderTable('connections');
  } catch (error) {
    problem = error;
  }
  renderStatus();
}

async function refreshTable(name, evenIfPaused) {
  const incident = name === 'query-log' && chosenIncident;
  const {from, to} = period();
  try {
    const list = await read(incident ? `/${name}/${from}/${to}` : `/${name}`);
    if ((paused && !evenIfPaused) || (name === 'query-log' && incident !== chosenIncident)) return;
    const times = `from ${clock(from)} to ${clock(to)}`;
    data.lists.set(name, incident ? {...list, order: `${times}, longest first`, empty: `The log has no entry ${times}.`} : list);
    renderTable(name);
    byId(name).classList.remove('stale');
  } catch (error) {
    byId(name).classList.add('stale');
    byId(name).querySelector('.note').textContent = error.message;
  }
}

function showIncident(incident) {
  const changed = incident !== chosenIncident;
  chosenIncident = incident;
  if (incident) byId('period').value = 'incident';
  renderOverview();
  if (changed) refreshTable('query-log', true);
}

function setFilter(text) {
  byId('filter').value = text;
  render();
}

function letGo() {
  getSelection().removeAllRanges();
  if (document.activeElement.closest('.held')) document.activeElement.blur();
  render();
}

function renderIfLetGo() {
  if ([...document.querySelectorAll('.held')].some(part => !isInUse(part))) render();
}

byId('pause').onclick = ({target}) => {
  paused = !paused;
  target.textContent = paused ? 'Resume' : 'Pause';
  if (paused) return renderStatus();
  letGo();
  wakeAll();
};
byId('filter').oninput = render;
byId('period').onchange = () => showIncident(undefined);
byId('advice').querySelector('button').onclick = askForAdvice;
document.addEventListener('keydown', ({key}) => key === 'Escape' && letGo());
document.onselectionchange = renderIfLetGo;
document.addEventListener('focusin', renderIfLetGo);
document.onvisibilitychange = wakeAll;

let releaseTimer;
document.onpointerdown = ({target, button}) => {
  clearTimeout(releaseTimer);
  pressed = button === 0 ? target : null;
};
// On a touch screen, the click comes a little after the release.
document.onpointerup = document.onpointercancel = () => releaseTimer = setTimeout(() => pressed = null, 300);

byId('no-script').remove();
repeat(1, refreshOverview);
for (const [name, {seconds}] of Object.entries(TABLES)) {
  if (seconds) repeat(seconds, () => document.hidden || refreshTable(name));
}
