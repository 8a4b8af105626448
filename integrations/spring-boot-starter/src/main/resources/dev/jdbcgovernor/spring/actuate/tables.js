/** The tables and digests whose SQL is shown in full. */
const opened = new Set();

const textCell = text => element('td', '', element('span', 'text', text ?? ''));
const idCell = (what, id) => element('td', /^\d+$/.test(id) ? 'id' : 'id hash', id ? element('div', '', copyButton(what, id), element('code', '', id)) : '');

function sqlCell({query, digest, commandTag}, table) {
  if (commandTag === 'SCOPE') return element('td', 'soft', 'A block of code, such as a @QueryQueue method');
  if (!query) return element('td', 'sql');
  const key = `${table} ${digest}`;
  const fold = button('icon fold', '', 'Show all of the SQL', ({target}) => {
    target.ariaExpanded = !opened.delete(key) && Boolean(opened.add(key));
  });
  fold.ariaExpanded = opened.has(key);
  return element('td', 'sql', element('div', '', copyButton('SQL', query), fold, element('code', '', query)));
}

const who = ({user, applicationName, tags, caller}) =>
    [user, applicationName, ...Object.entries(tags).filter(([, value]) => value !== caller).map(tag => tag.join('='))]
        .filter(Boolean).join(' · ');

const textColumn = (title, text) => ({title, cell: row => textCell(text(row))});
const numberColumn = (title, text) => ({title, kind: 'number', cell: row => element('td', 'number', text(row))});
const badgeColumn = (title, make) => ({title, cell: row => element('td', '', make(row))});
const SQL_COLUMN = {title: 'SQL', cell: sqlCell};
const DIGEST_COLUMN = {title: 'Digest', cell: row => idCell('digest', row.digest)};
const CALLER_COLUMN = textColumn('Caller', row => row.caller);
const THREAD_COLUMN = textColumn('Thread', row => row.threadName);
const STATE_TONES = {'waiting': 'wait', 'active': 'work', 'idle': '', 'idle in transaction': 'bad'};
const OUTCOME_TONES = {done: 'good', skipped: '', not_permitted: 'wait', failed: 'bad'};

const RAN_COLUMN = numberColumn('Ran', row => row.status === 'QUEUE' ? '' : duration(Math.max(0, row.durationMs - row.queueTimeMs)));
const POOL_COLUMN = {...textColumn('Pool', row => row.pool), when: () => data.governors.flatMap(each => each.pools).length > 1};

const statementTexts = row => [row.queue, row.warehouse, row.query, row.digest, row.caller, row.threadName, row.message,
  row.traceId, who(row), ...row.readTables, ...row.writeTables];

/** By the name of the section, which is also that of the endpoint's list. One without `seconds` is read with the pools. */
const TABLES = {
  'callers': {
    seconds: 2,
    order: 'those that hold the most first',
    empty: 'No connection has been borrowed.',
    searched: row => [row.caller, row.pool],
    columns: [
      numberColumn('Holding', row => count(row.holding)),
      numberColumn('Waiting', row => count(row.waiting)),
      {...CALLER_COLUMN, kind: 'wide'},
      badgeColumn('', row => row.heavy ? badge('heavy', 'wait') : ''),
      numberColumn('Borrows', row => count(row.borrows)),
      numberColumn('Held in total', row => duration(row.totalHeldMs)),
      numberColumn('p50', row => row.borrows ? duration(row.p50Ms) : ''),
      numberColumn('p99', row => row.borrows ? duration(row.p99Ms) : ''),
      numberColumn('Statements a borrow', row => row.borrows ? count(row.statementsPerBorrow) : ''),
      POOL_COLUMN,
    ],
  },
  'connections': {
    order: 'held longest first, then waiting',
    empty: 'No connection is borrowed.',
    searched: row => [row.caller, row.threadName, row.pool, row.state, row.query, row.digest],
    columns: [
      badgeColumn('State', row => badge(row.state, STATE_TONES[row.state])),
      numberColumn('Held', row => row.state === 'waiting' ? '' : duration(row.heldMs)),
      CALLER_COLUMN,
      numberColumn('Waited', row => duration(row.waitedMs)),
      THREAD_COLUMN,
      {...SQL_COLUMN, title: 'Latest SQL'},
      POOL_COLUMN,
      {title: 'Id', cell: row => idCell('id', String(row.id))},
    ],
  },
  'activity': {
    seconds: 1,
    order: 'running first, then longest wait',
    empty: 'No statement runs or waits in a queue.',
    searched: statementTexts,
    columns: [
      badgeColumn('State', row => row.status === 'QUEUE' ? badge('waiting', 'wait') : badge('running', 'work')),
      textColumn('Queue', row => row.queue),
      numberColumn('Waited', row => duration(row.queueTimeMs)),
      RAN_COLUMN,
      CALLER_COLUMN,
      SQL_COLUMN,
      DIGEST_COLUMN,
      {title: 'Query id', cell: row => idCell('query id', String(row.queryId))},
      THREAD_COLUMN,
      textColumn('Who', who),
    ],
  },
  'query-log': {
    seconds: 5,
    order: 'newest first',
    empty: 'No statement has waited, failed or been slow.',
    searched: statementTexts,
    columns: [
      textColumn('Began', row => moment(row.startEpochMs)),
      badgeColumn('Result', row => row.status === 'FAILED' ? badge('failed', 'bad') : badge('done', 'good')),
      textColumn('Queue', row => row.queue),
      numberColumn('Waited', row => duration(row.queueTimeMs)),
      RAN_COLUMN,
      CALLER_COLUMN,
      SQL_COLUMN,
      DIGEST_COLUMN,
      {title: 'Trace', cell: row => idCell('trace id', row.traceId), when: row => row.traceId},
      {...textColumn('Why it failed', row => row.message), when: row => row.message},
    ],
  },
  'digests': {
    seconds: 5,
    order: 'by total time since the start',
    empty: 'No statement has run.',
    searched: row => [row.query, row.digest, row.user, ...row.queues],
    columns: [
      numberColumn('Total', row => duration(row.totalTimeMs)),
      numberColumn('Calls', row => count(row.calls)),
      numberColumn('Failed', row => count(row.failures)),
      numberColumn('p50', row => duration(row.p50Ms)),
      numberColumn('p99', row => duration(row.p99Ms)),
      numberColumn('Rows', row => count(row.rows)),
      numberColumn('Waited', row => duration(row.totalWaitMs)),
      textColumn('Queue', row => row.queues.join(', ')),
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
      textColumn('At', row => moment(row.startEpochMs)),
      badgeColumn('Outcome', row => badge(words(row.outcome), OUTCOME_TONES[row.outcome])),
      textColumn('Table', row => row.table),
      textColumn('Columns', row => row.columns.join(', ') || 'all'),
      textColumn('Reason', row => words(row.reason)),
      numberColumn('Changes', row => count(row.changes)),
      numberColumn('Took', row => duration(row.durationMs)),
      {...textColumn('Error', row => row.detail), when: row => row.detail},
    ],
  },
};

/** The rows that tie a caller, a queue and a digest together, as far as they match the filter. */
const statementsInFilter = () => ['connections', 'activity', 'query-log', 'digests']
    .flatMap(name => rowsOf(name).filter(row => matchesFilter(...TABLES[name].searched(row))));

function renderTable(name) {
  if (!data.lists.has(name)) return;
  const {total, rows, order, empty} = {...TABLES[name], ...data.lists.get(name)};
  const {searched} = TABLES[name];
  const linked = new Set(name === 'digests' ? statementsInFilter().map(row => row.digest) : []);
  const shown = rows.filter(row => matchesFilter(...searched(row)) || linked.has(row.digest));
  const columns = TABLES[name].columns.filter(({when}) => !when || shown.some(when));
  byId(name).querySelector('.note').textContent =
      total === 0 ? '' : `${shown.length < total ? `${count(shown.length)} of ` : ''}${count(total)}, ${order}`;
  replace(byId(name).querySelector('.scroll'), shown.length === 0
      ? element('p', '', total === 0 ? empty : 'Nothing matches the filter.')
      : element('table', '',
          element('thead', '', element('tr', '', ...columns.map(({title, kind = ''}) => element('th', kind, title)))),
          element('tbody', '', ...shown.map(row => element('tr', '', ...columns.map(({cell}) => cell(row, name)))))));
}
