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

function openLive() {
  const starters = new Map([
    ['storage', () => every(3, storageSection((by, at) => api('storage', {by, ...at, ...(by === 'key' && {top: MOST_TILES})})))],
    ['nodes', () => every(10, section('nodes', async () => showNodes((await api('nodes')).nodes)))],
    ['vpa', () => every(10, section('vpa', async () => showFindings(await api('vpa/audit'))))],
  ]);
  every(3, () => api('status').then((status) => {
    showSources(status);
    status.parts.forEach((part) => starters.get(part)?.());
    starters.clear();
  }, () => Object.assign(document.querySelector('#sources summary'), {className: 'error', textContent: 'The server does not answer'})));
}

if (byId('saved').textContent) openSaved(JSON.parse(byId('saved').textContent));
else openLive();
