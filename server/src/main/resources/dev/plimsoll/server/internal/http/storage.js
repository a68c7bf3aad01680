'use strict';

const MOST_TILES = 150;
const sizeOf = (row) => row.keyBytes + row.valueBytes + (row.historyBytes ?? 0);

/** Where in the store the treemap is. It is in the address, so that it can be shared. */
const place = () => Object.fromEntries(
    [...new URLSearchParams(location.hash.slice(1))].filter(([name]) => ['resource', 'namespace'].includes(name)));

/** Draws storage from a function that gives the report for a grouping and a place. */
async function showStorage(load) {
  const at = place();
  const {resource, namespace} = at;
  const by = resource === undefined ? 'resource' : namespace === undefined ? 'namespace' : 'key';
  const report = await load(by, at);
  if (JSON.stringify(at) !== JSON.stringify(place())) return;

  const link = (to, text) => el('a', {href: `#${new URLSearchParams(to)}`}, text);
  byId('trail').replaceChildren(link({}, 'All resources'),
      ...(by === 'resource' ? [] : [' › ', link({resource}, resource)]),
      ...(by === 'key' ? [' › ', namespace || '(no namespace)', el('span', {className: 'faint'}, ', its largest keys')] : []));
  showCapacity(report);
  showTiles(report.rows, by, at);
  showGrowing(report);
}

function showCapacity({revision, totals, members, quotaBytes, headroomBytes, secondsToQuota, alarms, accuracy}) {
  const live = totals.keyBytes + totals.valueBytes;
  const largest = members.filter((member) => member.sizeBytes).sort((a, b) => b.sizeBytes - a.sizeBytes)[0];
  const known = totals.historyBytes !== null;
  const parts = [
    ['live', 'Live', live],
    known && ['history', 'History', totals.historyBytes],
    largest?.inUseBytes === null && ['other', 'History, overhead and free pages', Math.max(0, largest.sizeBytes - sizeOf(totals))],
    largest?.inUseBytes && ['other', known ? 'Page overhead' : 'History and page overhead', Math.max(0, largest.inUseBytes - sizeOf(totals))],
    largest?.inUseBytes && ['free', 'Free pages', largest.freeBytes],
  ].filter(Boolean);
  const whole = Math.max(1, quotaBytes ?? 0, parts.reduce((sum, part) => sum + part[2], 0));
  byId('capacity').replaceChildren(
      el('div', {}, alarms?.length > 0 && el('b', {className: 'error'}, `Alarm: ${alarms.join(', ')}. `),
          headroomBytes !== null && el('b', {}, `${bytes(headroomBytes)} left of ${bytes(quotaBytes)}. `),
          secondsToQuota !== null && el('b', {className: secondsToQuota < 86400 ? 'error' : ''}, `Full in ${(secondsToQuota / 3600).toFixed(1)} hours at this growth. `),
          el('span', {className: 'faint'}, `${count(totals.objects)} keys at revision ${revision}${accuracy === 'exact' ? '' : '; their sizes are estimated'}`)),
      bar(...parts.map(([className, , amount]) => [className, amount / whole])),
      el('div', {className: 'legend'}, parts.map(([className, label, amount]) =>
        el('span', {}, el('span', {className: `key ${className}`}), `${label} ${bytes(amount)}`))));
}

function showTiles(rows, by, at) {
  const box = byId('treemap');
  const shown = rows.slice(0, MOST_TILES);
  const rest = rows.slice(MOST_TILES).reduce((sum, row) => sum + sizeOf(row), 0);
  if (rest) shown.push({rest: rows.length - MOST_TILES, keyBytes: 0, valueBytes: rest});
  const root = d3.treemap().size([box.clientWidth, box.clientHeight]).paddingInner(2).round(true)(
      d3.hierarchy({children: shown}).sum((row) => row.children ? 0 : sizeOf(row)));
  const focused = document.activeElement.href;
  box.replaceChildren(...(root.children ?? ['No keys are here, or none large enough to have been saved.'])
      .map((leaf) => leaf.data ? tile(leaf, by, at) : leaf));
  [...box.children].find((child) => focused && child.href === focused)?.focus();
}

function tile({data: row, x0, x1, y0, y1, value}, by, at) {
  const name = row.rest ? `${count(row.rest)} more` : row[by] ?? '(no namespace)';
  const facts = [
    bytes(value),
    row.historyBytes > 0 && `${bytes(row.historyBytes)} history`,
    by !== 'key' && row.objects > 0 && `${count(row.objects)} ${row.objects === 1 ? 'object' : 'objects'}`,
    row.writtenBytesPerSecond > 0 && `▲ ${bytes(row.writtenBytesPerSecond)}/s`,
  ].filter(Boolean).join(' · ');
  const href = by !== 'key' && !row.rest && `#${new URLSearchParams({...at, [by]: row[by] ?? ''})}`;
  // Cool colours only, so that amber always means history.
  const hue = 150 + [...name].reduce((hash, letter) => (31 * hash + letter.codePointAt(0)) % 127, 0);
  return styled(
      el(href ? 'a' : 'div', {className: 'tile', title: `${name}\n${facts}`, ...(href && {href})},
          row.historyBytes > 0 && styled(el('div', {className: 'history'}), {height: `${100 * row.historyBytes / value}%`}),
          x1 - x0 > 60 && y1 - y0 > 24 && el('div', {className: 'label'},
              el('b', {}, by === 'key' ? name.split('/').pop() || name : name), facts)),
      {left: `${x0}px`, top: `${y0}px`, width: `${x1 - x0}px`, height: `${y1 - y0}px`, '--hue': hue});
}

function showGrowing({busiestKeys = [], advice}) {
  byId('growing').replaceChildren(el('div', {},
      el('h3', {}, 'Being written now'),
      busiestKeys.length === 0 && el('p', {className: 'faint'}, 'No writes are being seen.'),
      busiestKeys.slice(0, 5).map((row) => el('p', {},
          el('b', {}, `${bytes(row.writtenBytesPerSecond)}/s`), ` in ${row.writesPerSecond.toFixed(1)} writes/s`,
          el('div', {className: 'faint'}, row.key))),
      advice.map((item) => el('div', {},
          el('h3', {}, item.code, item.reclaimableBytes !== null && `: ${bytes(item.reclaimableBytes)}`),
          el('p', {}, item.message, item.commands.map((command) => el('code', {}, command)))))));
}
