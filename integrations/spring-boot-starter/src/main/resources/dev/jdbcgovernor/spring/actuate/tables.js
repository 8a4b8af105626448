/** The digests whose SQL is shown in full. */
const opened = new Set();

const textCell = text => Object.assign(element('td', '', text), {title: text});
const idCell = (id, kind = '') => Object.assign(element('td', `id ${kind}`, id), {title: id});

function sqlCell({query, digest, commandTag}) {
  if (commandTag === 'SCOPE') return element('td', 'soft', 'A block of code, such as a @QueryQueue method');
  const cell = element('td', opened.has(digest) ? 'sql open' : 'sql', query);
  cell.title = 'Click to show all of it, Esc to fold it';
  // On the press, since the row may be replaced before the release.
  cell.onpointerdown = () => {
    opened.add(digest);
    cell.classList.add('open');
  };
  return cell;
}

const who = ({user, applicationName, tags}) =>
    [user, applicationName, ...Object.entries(tags).map(tag => tag.join('='))].filter(Boolean).join(' · ');

const textColumn = (title, text) => ({title, cell: row => textCell(text(row))});
const numberColumn = (title, text) => ({title, kind: 'number', cell: row => element('td', 'number', text(row))});
const badgeColumn = (title, make) => ({title, cell: row => element('td', '', make(row))});
const SQL_COLUMN = {title: 'SQL', cell: sqlCell};
const DIGEST_COLUMN = {title: 'Digest', cell: row => idCell(row.digest, 'digest')};
const OUTCOME_TONES = {done: 'good', skipped: '', not_permitted: 'wait', failed: 'bad'};

/** By the name of the section, which is also that of the endpoint's list. */
const TABLES = {
  'activity': {
    seconds: 1,
    order: 'running first, then longest wait',
    empty: 'Nothing runs or waits.',
    searched: row => [row.queue, row.warehouse, row.query, row.digest, who(row), ...row.readTables, ...row.writeTables],
    columns: [
      badgeColumn('State', row => row.status === 'QUEUE' ? badge('waiting', 'wait') : badge('running', 'work')),
      textColumn('Queue', row => row.queue),
      numberColumn('Waited', row => duration(row.queueTimeMs)),
      numberColumn('Ran', row => row.status === 'QUEUE' ? '' : duration(Math.max(0, row.durationMs - row.queueTimeMs))),
      textColumn('Who', who),
      SQL_COLUMN,
      DIGEST_COLUMN,
      {title: 'Query id', cell: row => idCell(String(row.queryId))},
    ],
  },
  'digests': {
    seconds: 5,
    order: 'by total time since the start',
    empty: 'No statement has run.',
    searched: row => [row.query, row.digest, row.user],
    columns: [
      numberColumn('Total', row => duration(row.totalTimeMs)),
      numberColumn('Calls', row => count(row.calls)),
      numberColumn('Failed', row => count(row.failures)),
      numberColumn('p50', row => duration(row.p50Ms)),
      numberColumn('p99', row => duration(row.p99Ms)),
      numberColumn('Rows', row => count(row.rows)),
      numberColumn('Waited', row => duration(row.totalWaitMs)),
      textColumn('User', row => row.user),
      badgeColumn('', row => row.big ? badge('big', 'wait') : ''),
      SQL_COLUMN,
      DIGEST_COLUMN,
    ],
  },
  'predicate-columns': {
    seconds: 5,
    order: 'by table',
    empty: 'None has been recorded.',
    searched: row => [row.table, row.column],
    columns: [
      textColumn('Table', row => row.table),
      textColumn('Column', row => row.column),
      textColumn('Used to', row => row.uses.map(words).join(', ')),
    ],
  },
  'analyze-runs': {
    seconds: 5,
    order: 'newest first',
    empty: 'None has run.',
    searched: row => [row.table, ...row.columns],
    columns: [
      textColumn('At', row => Date.now() - row.startEpochMs < 86400e3 ? clock(row.startEpochMs) : new Date(row.startEpochMs).toLocaleString('en-GB')),
      textColumn('Table', row => row.table),
      textColumn('Columns', row => row.columns.join(', ') || 'all'),
      textColumn('Reason', row => words(row.reason)),
      numberColumn('Changes', row => count(row.changes)),
      numberColumn('Took', row => duration(row.durationMs)),
      badgeColumn('Outcome', row => badge(`${words(row.outcome)} ${row.detail}`.trim(), OUTCOME_TONES[row.outcome])),
    ],
  },
};

function renderTable(name, {total, rows}) {
  const {order, empty, searched, columns} = TABLES[name];
  const section = document.getElementById(name);
  const shown = rows.filter(row => matchesFilter(...searched(row)));
  section.querySelector('.note').textContent =
      total === 0 ? '' : `${shown.length < total ? `${count(shown.length)} of ` : ''}${count(total)}, ${order}`;
  replace(section.querySelector('.scroll'), shown.length === 0
      ? element('p', '', total === 0 ? empty : 'Nothing matches the filter.')
      : element('table', '',
          element('thead', '', element('tr', '', ...columns.map(({title, kind = ''}) => element('th', kind, title)))),
          element('tbody', '', ...shown.map(row => element('tr', '', ...columns.map(({cell}) => cell(row)))))));
}
