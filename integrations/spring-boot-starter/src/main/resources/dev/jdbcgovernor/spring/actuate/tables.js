/** The digests whose SQL is shown in full. */
const opened = new Set();

const textCell = text => Object.assign(element('td', '', text), {title: text});
const idCell = (id, kind = '') => Object.assign(element('td', `id ${kind}`, id), {title: id});

function sqlCell({query, digest, commandTag}) {
  if (!query && commandTag === undefined) return element('td', 'sql');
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
const CALLER_COLUMN = textColumn('Caller', row => row.caller);
const THREAD_COLUMN = textColumn('Thread', row => row.threadName);
const STATE_TONES = {'waiting': 'wait', 'active': 'work', 'idle': '', 'idle in transaction': 'bad'};
const OUTCOME_TONES = {done: 'good', skipped: '', not_permitted: 'wait', failed: 'bad'};

function gateBadge({reserve, waiting}) {
  if (reserve === 0) return badge('gate off');
  return waiting > 0 ? badge('holding back', 'wait') : badge('no wait', 'good');
}

/** By the name of the section. One with `seconds` is read that often from the endpoint's list of that name. */
const TABLES = {
  'pools': {
    order: 'with totals since the start',
    empty: 'No pool is wrapped.',
    columns: [
      textColumn('Pool', row => row.name),
      badgeColumn('Gate', gateBadge),
      numberColumn('In use', row => count(row.inUse) + (row.size > 0 ? ` / ${count(row.size)}` : '')),
      numberColumn('Kept for quick callers', row => count(row.reserve)),
      numberColumn('Waiting', row => count(row.waiting)),
      numberColumn('Have waited', row => count(row.waits)),
      numberColumn('Mean wait', row => row.waits ? duration(row.totalWaitMs / row.waits) : ''),
      numberColumn('Timed out', row => count(row.timeouts)),
      numberColumn('Refused', row => count(row.refusals)),
    ],
  },
  'callers': {
    seconds: 2,
    order: 'those that hold the most first',
    empty: 'No connection has been borrowed.',
    searched: row => [row.caller, row.pool],
    columns: [
      CALLER_COLUMN,
      badgeColumn('', row => row.heavy ? badge('heavy', 'wait') : ''),
      numberColumn('Holding', row => count(row.holding)),
      numberColumn('Waiting', row => count(row.waiting)),
      numberColumn('Borrows', row => count(row.borrows)),
      numberColumn('Held in total', row => duration(row.totalHeldMs)),
      numberColumn('p50', row => row.borrows ? duration(row.p50Ms) : ''),
      numberColumn('p99', row => row.borrows ? duration(row.p99Ms) : ''),
      numberColumn('Statements a borrow', row => row.borrows ? count(row.statementsPerBorrow) : ''),
      textColumn('Pool', row => row.pool),
    ],
  },
  'connections': {
    seconds: 1,
    order: 'held longest first, then waiting',
    empty: 'No connection is borrowed.',
    searched: row => [row.caller, row.threadName, row.pool, row.state, row.query, row.digest],
    columns: [
      badgeColumn('State', row => badge(row.state, STATE_TONES[row.state])),
      numberColumn('Waited', row => duration(row.waitedMs)),
      numberColumn('Held', row => row.state === 'waiting' ? '' : duration(row.heldMs)),
      CALLER_COLUMN,
      THREAD_COLUMN,
      {...SQL_COLUMN, title: 'Latest SQL'},
      textColumn('Pool', row => row.pool),
      {title: 'Id', cell: row => idCell(String(row.id))},
    ],
  },
  'activity': {
    seconds: 1,
    order: 'running first, then longest wait',
    empty: 'No statement runs or waits in a queue.',
    searched: row => [row.queue, row.warehouse, row.query, row.digest, row.caller, row.threadName, who(row), ...row.readTables, ...row.writeTables],
    columns: [
      badgeColumn('State', row => row.status === 'QUEUE' ? badge('waiting', 'wait') : badge('running', 'work')),
      textColumn('Queue', row => row.queue),
      numberColumn('Waited', row => duration(row.queueTimeMs)),
      numberColumn('Ran', row => row.status === 'QUEUE' ? '' : duration(Math.max(0, row.durationMs - row.queueTimeMs))),
      CALLER_COLUMN,
      THREAD_COLUMN,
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
  const shown = rows.filter(row => !searched || matchesFilter(...searched(row)));
  section.querySelector('.note').textContent =
      total === 0 ? '' : `${shown.length < total ? `${count(shown.length)} of ` : ''}${count(total)}, ${order}`;
  replace(section.querySelector('.scroll'), shown.length === 0
      ? element('p', '', total === 0 ? empty : 'Nothing matches the filter.')
      : element('table', '',
          element('thead', '', element('tr', '', ...columns.map(({title, kind = ''}) => element('th', kind, title)))),
          element('tbody', '', ...shown.map(row => element('tr', '', ...columns.map(({cell}) => cell(row)))))));
}
