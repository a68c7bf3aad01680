'use strict';

function showSources({sources}) {
  const behind = sources.filter((source) => source.state !== 'synced');
  Object.assign(document.querySelector('#sources summary'), behind.length
      ? {className: 'warning', textContent: `Not current: ${behind.map((source) => source.name).join(', ')}`}
      : {className: 'good', textContent: 'Every source is current'});
  document.querySelector('#sources ul').replaceChildren(...sources.map((source) =>
    el('li', {className: source.state === 'synced' ? '' : 'warning'}, `${source.name}: ${source.state}`, source.message && `; ${source.message}`)));
}

/** Shows a section, and returns what redraws it. A failure is told above the last good picture. */
function section(id, draw) {
  byId(id).hidden = false;
  const problem = byId(id).querySelector('.problem');
  return () => draw().then(() => '', (failure) => failure.message).then((message) => problem.textContent = message);
}

/** The next turn is counted from the end of this one, and a hidden tab asks for nothing. */
async function every(seconds, turn) {
  if (!document.hidden) await turn();
  setTimeout(() => every(seconds, turn), 1000 * seconds);
}

function storageSection(load) {
  const redraw = section('storage', () => showStorage(load));
  addEventListener('hashchange', redraw);
  addEventListener('resize', redraw);
  return redraw;
}

function openSaved({resources, namespaces, keys}) {
  showSources(resources);
  document.querySelector('#sources summary').textContent = resources.complete ? 'A saved report' : 'A saved report, which was not complete';
  storageSection(async (by, {resource, namespace}) => by === 'resource' ? resources
      : by === 'namespace' ? namespaces[resource]
      : {...keys, rows: keys.rows.filter((row) => row.resource === resource && (row.namespace ?? '') === namespace)})();
}

function showAsTable(report) {
  const path = report.name.replace(' ', '/');
  const draw = tableSection(`reports/${path}`, report);
  every(10, section(`reports/${path}`, async () => draw(await api(`reports/${path}`))));
}

function openLive() {
  const views = new Map([
    ['storage', () => every(3, storageSection((by, at) => api('storage', {by, ...at, ...(by === 'key' && {top: MOST_TILES})})))],
    ['nodes', () => every(10, section('nodes', async () => showNodes((await api('nodes')).nodes)))],
    ['vpa audit', () => every(10, section('vpa', async () => showFindings(await api('vpa/audit'))))],
  ]);
  const shown = new Set();
  every(3, () => api('reports').then((status) => {
    showSources(status);
    status.reports.filter((report) => !report.onDemand && !shown.has(report.name)).forEach((report) => {
      shown.add(report.name);
      (views.get(report.name) ?? showAsTable)(report);
    });
  }, () => Object.assign(document.querySelector('#sources summary'), {className: 'error', textContent: 'The server does not answer'})));
}

if (byId('saved').textContent) openSaved(JSON.parse(byId('saved').textContent));
else openLive();
