// @ts-nocheck
// How full the store is, and what to do about it.

import {
  Age, Figures, Panel, Source, badge, bar, bytes, capitalised, commands, component, count, counted, detail, duration, faint,
  figure, fragment, grid, link, listed, percent, prose, tags, useAnswer, useContext,
} from 'plimsoll';

const {b, details, div, li, ol, p, path, span, summary, svg} = tags;

const SHOWN = ['revision', 'accuracy', 'totals', 'members', 'quotaBytes', 'headroomBytes', 'secondsToQuota', 'alarms', 'advice', 'busiestKeys', 'time', 'membersTime'];
const MOST_BUSY_KEYS = 5;
/** The share of the quota from which `check` warns. */
const NEAR = 0.8;

const useStore = () => useAnswer('page/reports/storage', {}, {with: SHOWN});

export const keyAddress = ({resource, namespace, key}) => ({view: 'key', resource, namespace: namespace ?? '', key});

export const sizeOf = (row) => row.keyBytes + row.valueBytes + (row.historyBytes ?? 0);

const largestOf = ({members}) => members.filter((member) => member.sizeBytes).toSorted((a, z) => z.sizeBytes - a.sizeBytes)[0];

export const legend = (parts) => div({class: 'legend'}, parts.map(([name, text]) => span(span({class: `swatch ${name}`}), text)));

/** Returns what the largest member's file is made of: each part's class, name and size. */
function partsOf({totals, members}) {
  const largest = largestOf({members});
  const knowsHistory = totals.historyBytes !== null;
  const beyondKeys = (size) => Math.max(0, size - sizeOf(totals));
  return [
    ['live', 'Live', totals.keyBytes + totals.valueBytes],
    knowsHistory && ['history', 'History', totals.historyBytes],
    largest?.inUseBytes === null && ['rest', 'History, overhead and free pages', beyondKeys(largest.sizeBytes)],
    largest?.inUseBytes && ['rest', knowsHistory ? 'Page overhead' : 'History and page overhead', beyondKeys(largest.inUseBytes)],
    largest?.inUseBytes && ['free', 'Free pages', largest.freeBytes],
  ].filter(Boolean);
}

/** Returns the figure of how full it is. A bar reads as a share of the quota, so there is none unless that is known. */
function fullness(store) {
  const {quotaBytes, headroomBytes, secondsToQuota, totals, alarms} = store;
  const size = largestOf(store)?.sizeBytes;
  const alarm = alarms?.length > 0 && div(badge('error', `Alarm: ${alarms.join(', ')}`));
  if (headroomBytes === null) {
    const why = size ? 'The room left is not known without --quota-bytes.' : 'The room left is not known: this source does not give the database’s size.';
    return {value: bytes(size ?? sizeOf(totals)), unit: size ? 'on disk' : 'stored', tone: alarm ? 'error' : 'plain', note: [alarm, why]};
  }
  const share = size / quotaBytes;
  const tone = alarm || share >= 1 ? 'error' : share >= NEAR ? 'warning' : 'plain';
  const forecast = !alarm && secondsToQuota > 0 &&
    div(b({class: secondsToQuota < 86400 ? 'error' : 'warning'}, `Full in ${duration(secondsToQuota)} at this growth.`));
  return {
    value: percent(share), unit: 'of its quota', tone,
    note: [bar(share, {tone, mark: NEAR}), `${bytes(headroomBytes)} left of ${bytes(quotaBytes)}`, alarm, forecast],
  };
}

export const RoomFigure = component(() =>
  Figures({label: 'etcd', answer: useStore(), draw: (store) => [{label: 'etcd', address: {view: 'storage'}, ...fullness(store)}]}));

function contents(store) {
  const parts = partsOf(store);
  const whole = Math.max(store.quotaBytes, parts.reduce((sum, [, , size]) => sum + size, 0));
  return div({class: 'contents'},
      store.headroomBytes !== null && bar(parts.map(([name, , size]) => [name, size / whole])),
      legend(parts.map(([name, text, size]) => [name, `${text} ${bytes(size)}`])));
}

/** The scale starts at nothing, so that a small change looks small. It has the quota once that is near. */
const Trend = component(({quotaBytes, tone}) => {
  const points = useAnswer('page/trend', {}, {list: 'rows', limit: 200}).data?.page.rows ?? [];
  if (points.length < 2) return div({class: 'trend'}, detail('The trend shows in a few seconds.'));
  const [first, last] = [points[0], points.at(-1)];
  const since = (point) => Date.parse(point.time) - Date.parse(first.time);
  const most = Math.max(1, ...points.map((point) => point.bytes));
  const hasQuota = quotaBytes > 0 && most > quotaBytes / 2;
  const y = (size) => 100 - 90 * size / Math.max(most, hasQuota ? quotaBytes : 0);
  const line = `M${points.map((point) => `${100 * since(point) / since(last)} ${y(point.bytes)}`).join('L')}`;
  const rise = last.bytes - first.bytes;
  return div({class: `trend ${tone}`},
      detail(b(rise ? `${rise > 0 ? 'Up' : 'Down'} ${bytes(Math.abs(rise))}` : 'No change'), ` since the server started, ${duration(since(last) / 1000)} ago`,
          hasQuota && '. The dashes are the quota.'),
      svg({'viewBox': '0 0 100 100', 'preserveAspectRatio': 'none', 'aria-hidden': true},
          path({class: 'area', d: `${line}V100H0Z`}), path({d: line}), hasQuota && path({class: 'quota', d: `M0 ${y(quotaBytes)}H100`})));
});

const steps = (advice) => ol({class: 'advice'}, advice.map(({code, message, reclaimableBytes, commands: texts}) =>
  li({key: code}, b(capitalised(code.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`))),
      reclaimableBytes !== null && ` frees ${bytes(reclaimableBytes)}`, div({class: 'faint'}, prose(message)), commands(texts))));

/** It is above every view. Its steps lie open on those that are about the whole store. */
export const AlarmBanner = component(({address: {view = 'overview', resource, namespace}}) => {
  const {data: store, failure, trueAt} = useStore();
  const isOpen = ['overview', 'storage'].includes(view) && (resource ?? namespace) === undefined;
  return store?.alarms?.length > 0 && div({class: 'alarm'},
      p({role: 'alert'}, b(`etcd has raised ${listed(store.alarms)}, and refuses writes.`)),
      (failure || store.behind.length > 0) && p('That was so ', Age({trueAt}), '.'),
      details({open: isOpen}, summary(`${counted(store.advice.length, 'step')} to clear it, in this order`), steps(store.advice)));
});

function busiest(keys) {
  return details(summary('Being written now'),
      keys.slice(0, MOST_BUSY_KEYS).map((row) => div({key: row.key}, link(keyAddress(row), row.key),
          detail(`${bytes(row.writtenBytesPerSecond)}/s in ${row.writesPerSecond.toFixed(1)} writes/s`))));
}

const sizeColumn = (title, field) => ({title, isAmount: true, cell: (row) => row[field] === null ? faint('not known') : bytes(row[field])});

/** The members are asked less often than the keys change, so their sizes have an age of their own. */
function memberList({members: rows, time, membersTime}, trueAt) {
  const columns = [
    {title: 'Member', cell: (row) => [row.endpoint, row.leader && faint(' leader'), row.alarms?.map((alarm) => [' ', badge('error', alarm)])]},
    sizeColumn('Size', 'sizeBytes'), sizeColumn('In use', 'inUseBytes'), sizeColumn('Free', 'freeBytes'),
  ];
  const silent = rows.filter((row) => row.sizeBytes === null).length;
  return details(
      summary(counted(rows.length, 'member'), silent > 0 && [' ', badge('warning', `${count(silent)} not answering`)],
          membersTime && [', ', Age({trueAt: trueAt - Math.max(0, Date.parse(time) - Date.parse(membersTime))})]),
      grid({columns, rows, keyOf: (row) => row.endpoint}));
}

export const RoomPanel = component(() => {
  const {savedAt} = useContext(Source);
  const answer = useStore();

  function draw(store) {
    const {totals, revision, accuracy, quotaBytes, advice, alarms, busiestKeys, recording} = store;
    const full = fullness(store);
    const label = `${counted(totals.objects, 'key')} at revision ${revision}${accuracy === 'exact' ? '' : '; their sizes are estimated'}`;
    return fragment(
        div({class: 'room'}, div(figure({label, ...full}), contents(store)), !savedAt && !recording && Trend({quotaBytes, tone: full.tone})),
        !alarms?.length && advice.length > 0 && steps(advice),
        div({class: 'more'}, store.members.length > 0 && memberList(store, answer.trueAt), busiestKeys?.length > 0 && busiest(busiestKeys)));
  }

  return Panel({title: 'How full is etcd?', answer, draw});
});
