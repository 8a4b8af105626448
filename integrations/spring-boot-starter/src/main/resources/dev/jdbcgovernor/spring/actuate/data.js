// Built from the origin, because fetch refuses a URL that inherits a user and password.
const ENDPOINT = location.origin + location.pathname.replace(/\/console$/, '');
const HOUR_MS = 3600e3;

/** What the application last said. The page is drawn from this alone, and a pause leaves it as it is. */
const data = {now: 0, governors: [], timelines: new Map(), lists: new Map()};

const rowsOf = name => data.lists.get(name)?.rows ?? [];

class SignedOut extends Error {}

async function read(path, timeoutMs = 10_000) {
  const response = await fetch(ENDPOINT + path, {
    // With the second header, Spring Security opens no password dialog and does not return here after a login.
    headers: {'Accept': 'application/json', 'X-Requested-With': 'XMLHttpRequest'},
    cache: 'no-store',
    redirect: 'manual',
    signal: AbortSignal.timeout(timeoutMs),
  }).catch(() => {
    throw new Error('The application does not answer');
  });
  if (response.type === 'opaqueredirect' || response.status === 401) throw new SignedOut('Your login has ended');
  if (!response.ok) throw new Error(`The application answers with HTTP ${response.status}`);
  return response.json();
}

/** The part of the timelines that the page lacks, and a few seconds more. */
const readTimelines = () => read(`/timeline/${Math.max(0, data.now - 5000)}/${Number.MAX_SAFE_INTEGER}`);

const loadKey = (warehouse, name) => `${warehouse}\n${name}`;

function addTimelines({nowEpochMs, governors}) {
  data.now = nowEpochMs;
  for (const [number, intervals] of Object.entries(governors)) {
    const known = data.timelines.get(number) ?? [];
    const added = intervals.filter(({epochMs}) => epochMs > (known.at(-1)?.epochMs ?? 0))
        .map(each => ({...each, loads: new Map(each.loads.map(load => [loadKey(load.warehouse, load.name), load]))}));
    data.timelines.set(number, [...known, ...added].filter(({epochMs}) => data.now - epochMs <= HOUR_MS));
  }
}

/** The incident that the charts and the query log show in place of the latest minutes. */
let chosenIncident;

/** What the charts show, in milliseconds since 1970. It is no longer than the application has run. */
function period() {
  if (chosenIncident) {
    const {startEpochMs, endEpochMs} = rowsOf('incidents')
        .find(each => each.startEpochMs === chosenIncident.startEpochMs) ?? chosenIncident;
    const margin = Math.max(15e3, (endEpochMs - startEpochMs) / 5);
    return {from: Math.round(startEpochMs - margin), to: Math.round(endEpochMs + margin)};
  }
  const first = Math.min(data.now - 30e3, ...[...data.timelines.values()].map(([oldest]) => oldest?.epochMs ?? Infinity));
  return {from: Math.max(first, data.now - byId('period').value * 1000), to: data.now};
}

const IDLE = {running: 0, waiting: 0, waits: 0, refusals: 0, executions: 0};

/** The points of one pool or queue in the period. A pool's warehouse is empty. */
function pointsOf(governor, warehouse, name) {
  const {from, to} = period();
  const key = loadKey(warehouse, name);
  const points = [];
  // An idle interval is not stored, so it keeps the last limit.
  let limit = -1;
  for (const {epochMs, durationMs, loads} of data.timelines.get(String(governor)) ?? []) {
    limit = loads.get(key)?.limit ?? limit;
    if (epochMs < from || epochMs > to) continue;
    // The application was down, so the lines get a gap.
    if (epochMs - durationMs > points.at(-1)?.epochMs) points.push({epochMs: epochMs - durationMs});
    const load = loads.get(key) ?? IDLE;
    const perSecond = total => total * 1000 / durationMs;
    points.push({
      epochMs,
      running: load.running,
      waiting: load.waiting,
      limit: limit < 0 ? null : limit,
      executed: perSecond(load.executions),
      waited: perSecond(load.waits),
      refused: perSecond(load.refusals),
      execution: load.executions > 0 ? load.executionMs / load.executions : null,
      wait: load.waits > 0 ? load.waitMs / load.waits : null,
    });
  }
  return points;
}

const isRefusing = (governor, warehouse, name) => (data.timelines.get(String(governor)) ?? []).slice(-3)
    .some(({loads}) => loads.get(loadKey(warehouse, name))?.refusals > 0);
