// @ts-nocheck
// How full the store is, and what to do about it.

import {
  Age, Panel, badge, bar, bytes, commands, component, count, counted, detail, duration, faint, fragment, grid, link, tags,
  useAnswer,
} from 'plimsoll';

const {b, details, div, h3, p, span, summary} = tags;

const SHOWN = ['revision', 'accuracy', 'totals', 'members', 'quotaBytes', 'headroomBytes', 'secondsToQuota', 'alarms', 'advice', 'busiestKeys', 'time', 'membersTime'];
const MOST_BUSY_KEYS = 5;

export const keyAddress = ({resource, namespace, key}) => ({view: 'key', resource, namespace: namespace ?? '', key});

export const sizeOf = (row) => row.keyBytes + row.valueBytes + (row.historyBytes ?? 0);

/** Returns what the largest member's file is made of: each part's class, name and size. */
function partsOf({totals, members}) {
  const largest = members.filter((member) => member.sizeBytes).sort((a, b) => b.sizeBytes - a.sizeBytes)[0];
  const knowsHistory = totals.historyBytes !== null;
  const beyondKeys = (size) => Math.max(0, size - sizeOf(totals));
  return [
    ['live', 'Live', totals.keyBytes + totals.valueBytes],
    knowsHistory && ['history', 'History', totals.historyBytes],
    largest?.inUseBytes === null && ['other', 'History, overhead and free pages', beyondKeys(largest.sizeBytes)],
    largest?.inUseBytes && ['other', knowsHistory ? 'Page overhead' : 'History and page overhead', beyondKeys(largest.inUseBytes)],
    largest?.inUseBytes && ['free', 'Free pages', largest.freeBytes],
  ].filter(Boolean);
}

function headroom({quotaBytes, headroomBytes, secondsToQuota}) {
  if (headroomBytes === null) {
    return b(quotaBytes === null ? 'The room left is not known without --quota-bytes. ' : 'The size of the database is not known. ');
  }
  return fragment(
      b({class: headroomBytes < 0.2 * quotaBytes ? 'warning' : ''}, `${bytes(headroomBytes)} left of ${bytes(quotaBytes)}. `),
      secondsToQuota !== null && b({class: secondsToQuota < 86400 ? 'error' : ''}, `Full in ${duration(secondsToQuota)} at this growth. `));
}

/** A bar reads as how full something is, so there is none unless that is known. */
function fullness(store) {
  const parts = partsOf(store);
  const whole = Math.max(store.quotaBytes, parts.reduce((sum, [, , size]) => sum + size, 0));
  return div({class: 'room'},
      p(store.alarms?.length > 0 && [badge('error', `Alarm: ${store.alarms.join(', ')}`), ' '],
          headroom(store),
          faint(`${counted(store.totals.objects, 'key')} at revision ${store.revision}${store.accuracy === 'exact' ? '' : '; their sizes are estimated'}`)),
      store.headroomBytes !== null && bar(...parts.map(([name, , size]) => [name, size / whole])),
      div({class: 'legend'}, parts.map(([name, text, size]) => span(span({class: `swatch ${name}`}), `${text} ${bytes(size)}`))));
}

function advice({code, message, reclaimableBytes, commands: texts}) {
  return div({key: code, class: 'advice'},
      h3(code, reclaimableBytes !== null && faint(` frees ${bytes(reclaimableBytes)}`)), p(message), commands(texts));
}

function busiest(keys) {
  return div({key: 'busiest', class: 'advice'}, h3('Being written now'),
      keys.slice(0, MOST_BUSY_KEYS).map((row) => div({key: row.key}, link(keyAddress(row), row.key),
          detail(`${bytes(row.writtenBytesPerSecond)}/s in ${row.writesPerSecond.toFixed(1)} writes/s`))));
}

/** The members are asked less often than the keys change, so their sizes have an age of their own. */
function members({members: rows, time, membersTime}, trueAt) {
  const size = (title, field) => ({title, isAmount: true, cell: (row) => row[field] === null ? faint('not known') : bytes(row[field])});
  const columns = [
    {title: 'Member', cell: (row) => [row.endpoint, row.leader && faint(' leader'), row.alarms?.map((alarm) => [' ', badge('error', alarm)])]},
    size('Size', 'sizeBytes'), size('In use', 'inUseBytes'), size('Free', 'freeBytes'),
  ];
  const silent = rows.filter((row) => row.sizeBytes === null).length;
  return details(
      summary(counted(rows.length, 'member'), silent > 0 && [' ', badge('warning', `${count(silent)} not answering`)],
          membersTime && [', ', Age({trueAt: trueAt - Math.max(0, Date.parse(time) - Date.parse(membersTime))})]),
      grid({columns, rows, keyOf: (row) => row.endpoint}));
}

export const RoomPanel = component(({children}) => {
  const answer = useAnswer('page/reports/storage', {}, {with: SHOWN});
  return Panel({
    title: 'How full is etcd?', answer,
    draw: (store) => fragment(
        fullness(store),
        store.members.length > 0 && members(store, answer.trueAt),
        div({class: 'advices'}, store.advice.map(advice), store.busiestKeys?.length > 0 && busiest(store.busiestKeys)),
        children),
  });
});
