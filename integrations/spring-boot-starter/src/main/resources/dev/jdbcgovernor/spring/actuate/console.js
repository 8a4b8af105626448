// Built from the origin, because fetch refuses a URL that inherits a user and password.
const ENDPOINT = location.origin + location.pathname.replace(/\/console\/?$/, '');
const TIMEOUT_MS = 10_000;

const queues = new Queues();
const lists = new Map();
let paused = false;
let lastHeard;
let problem;

async function read(path) {
  const response = await fetch(ENDPOINT + path, {
    headers: {Accept: 'application/json'},
    cache: 'no-store',
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error('The application does not answer');
  });
  if (response.type === 'opaqueredirect' || response.status === 401) throw new Error('Reload the page to sign in again');
  if (!response.ok) throw new Error(`The application answers with HTTP ${response.status}`);
  return response.json();
}

/** Never has two requests of one kind under way, so a slow application is not asked more. */
async function repeat(seconds, step) {
  for (;;) {
    await step();
    await new Promise(resume => setTimeout(resume, seconds * 1000));
  }
}

function renderStatus() {
  const status = document.getElementById('status');
  status.className = problem ? 'bad' : paused ? 'wait' : 'good';
  status.textContent = problem ? 'Not live' : paused ? 'Paused' : 'Live';
  const banner = document.getElementById('problem');
  banner.hidden = !problem;
  banner.textContent = `${problem}. ${lastHeard ? `Last heard at ${clock(lastHeard)}. ` : ''}Still trying.`;
  document.body.classList.toggle('stale', Boolean(problem));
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
      fact('ANALYZE', breakdown(analyzeRuns) || 'none'),
      ...Object.entries(blocks).map(([digest, until]) =>
          fact(`Blocked until ${new Date(until).toLocaleString('en-GB')}`, digest, 'bad')));
}

/** Samples go on during a pause, so the charts have no hole afterwards. */
async function sample() {
  try {
    const {application, governors} = await read('');
    lastHeard = Date.now();
    problem = undefined;
    queues.record(governors, lastHeard / 1000);
    if (!paused) {
      document.title = [application, 'JDBC Governor'].filter(Boolean).join(' · ');
      document.getElementById('application').textContent = application;
      replace(document.getElementById('facts'), ...governors.map(facts));
      const pools = governors.flatMap(governor => governor.pools);
      renderTable('pools', {total: pools.length, rows: pools});
      queues.render();
    }
  } catch (error) {
    problem = error.message;
  }
  renderStatus();
}

async function refresh(name) {
  if (paused || document.hidden) return;
  const section = document.getElementById(name);
  try {
    const list = await read(`/${name}`);
    if (!paused) {
      lists.set(name, list);
      renderTable(name, list);
    }
    section.classList.remove('stale');
  } catch (error) {
    section.classList.add('stale');
    section.querySelector('.note').textContent = error.message;
  }
}

document.getElementById('pause').onclick = ({target}) => {
  paused = !paused;
  target.textContent = paused ? 'Resume' : 'Pause';
  renderStatus();
};
document.getElementById('filter').oninput = () => {
  queues.render();
  lists.forEach((list, name) => renderTable(name, list));
};
document.onkeydown = ({key}) => {
  if (key === 'Escape') {
    opened.clear();
    getSelection().removeAllRanges();
    lists.forEach((list, name) => renderTable(name, list));
  }
};

repeat(1, sample);
Object.entries(TABLES).forEach(([name, {seconds}]) => seconds && repeat(seconds, () => refresh(name)));
