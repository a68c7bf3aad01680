// @ts-nocheck
// What is filling etcd: a map beside a ranked list.

import {
  Panel, Source, UNARRANGED, badge, bar, bytes, capitalised, change, choice, component, count, counted, detail, faint,
  filterBox, fragment, grid, link, listState, nothing, pager, percent, tags, toolbar, treemap, useAnswer, useContext,
  useServesObjects,
} from 'plimsoll';
import {GROUPINGS} from './storage-groupings.js';
import {RoomPanel, sizeOf} from './storage-room.js';

const {bdi, div, nav, p} = tags;

const SAVED_GROUPINGS = ['resource', 'namespace', 'key'];
const GROUP_PAGING = {weigh: ['keyBytes', 'valueBytes', 'historyBytes'], omit: ['averageBytes', 'listSeats', 'writesPerSecond']};

export const deletedMark = (row) => row.objects === 0 && row.historyBytes > 0 && [' ', badge('warning', 'deleted')];

function trail({resource, namespace}) {
  const step = (scope, text) => link({view: 'storage', ...scope}, text);
  return nav({'class': 'trail', 'aria-label': 'Where in the store'},
      step({}, 'The whole store'),
      resource !== undefined && [' › ', step({resource}, resource)],
      namespace !== undefined && [' › ', step({resource, namespace}, namespace || '(no namespace)')]);
}

/** Adds to each row what both the map and the list show of it. */
function entriesOf({rows, offset}, by, scope, servesObjects) {
  const {nameOf, addressOf} = GROUPINGS[by];
  return rows.map((row, index) => ({
    row,
    key: `${row.resource} ${nameOf(row)} ${row.owner?.uid}`,
    rank: count(offset + index + 1),
    name: nameOf(row),
    size: sizeOf(row),
    history: row.historyBytes,
    address: addressOf(row, scope, servesObjects),
    facts: [bytes(sizeOf(row)), by === 'key' && row.objects === 0 && 'deleted', row.historyBytes > 0 && `${bytes(row.historyBytes)} history`].filter(Boolean).join(' · '),
  }));
}

/** Returns the tile for all that follows this page. It leads to the next, if there is one. */
function restOf({offset, rows, total, next, weightAfter, unlisted = 0}, state) {
  const listed = total - offset - rows.length;
  const address = listed > 0 ? state.addressWith({at: next}) : null;
  const name = `${count(listed + unlisted)} more`;
  return listed + unlisted > 0 ? [{key: 'rest', isRest: true, name, facts: bytes(weightAfter), size: weightAfter, address}] : [];
}

function columnsOf(by, {rows, weight}) {
  const has = (field) => rows.some((row) => (row[field] ?? null) !== null);
  const figure = (title, field, spell) =>
    has(field) && {title, sort: field, isAmount: true, cell: ({row}) => row[field] ? spell(row[field]) : faint('–')};
  const name = ({row, name, address}) => [
    address ? link(address, name) : bdi(name), by === 'key' && deletedMark(row), GROUPINGS[by].isWithinResource && detail(row.resource)];
  return [
    {title: '#', cell: ({rank}) => faint(rank)},
    {title: capitalised(by), sort: by === 'owner' ? 'owner,name' : by, cell: name},
    by !== 'key' && figure('Keys', 'objects', count),
    figure('Written', 'writtenBytesPerSecond', (rate) => `${bytes(rate)}/s`),
    figure('History', 'historyBytes', bytes),
    {title: 'Size', sort: '', isAmount: true, cell: ({size}) => bytes(size)},
    {title: 'Share', isAmount: true, cell: ({size}) => faint(percent(size && size / weight))},
  ];
}

export function unsavedNotice({saved, unsaved}) {
  return unsaved > 0 && p({class: 'notice warning'},
      `This file holds only ${count(saved)} of the ${counted(saved + unsaved, 'key')} here. It keeps the largest of the whole store.`);
}

const BreakdownPanel = component(({address}) => {
  const {savedAt} = useContext(Source);
  const servesObjects = useServesObjects();
  const scope = {resource: address.resource, namespace: address.namespace};
  const offered = savedAt ? SAVED_GROUPINGS : Object.keys(GROUPINGS);
  const usual = scope.resource === undefined ? 'resource' : scope.namespace === undefined ? 'namespace' : 'key';
  const by = offered.includes(address.by) ? address.by : usual;
  const {noun} = GROUPINGS[by];
  const state = listState();
  const answer = useAnswer(...by === 'key' ?
    ['page/keys', scope, {list: 'rows', ...state.paging}] :
    ['page/reports/storage', {by: by === 'resource' ? null : by, ...scope}, {list: 'rows', ...state.paging, ...GROUP_PAGING}]);

  function draw({page}) {
    const entries = entriesOf(page, by, scope, servesObjects);
    return fragment(
        unsavedNotice(page),
        page.total === 0 ? !page.unsaved && nothing(state, noun, 'No keys are here.') : fragment(
            pager(state, page, noun),
            div({class: 'map-and-list'},
                treemap([...entries, ...restOf(page, state)]),
                grid({columns: columnsOf(by, page), rows: entries, keyOf: (entry) => entry.key, state}))));
  }

  const groupings = Object.fromEntries(offered.map((name) => [name, capitalised(name)]));
  const regroup = (chosen) => change({by: chosen, filter: null, ...UNARRANGED});
  return Panel({
    title: 'What is filling etcd?', answer, draw,
    controls: fragment(trail(scope), toolbar(filterBox(state, noun), choice('By', groupings, by, regroup))),
  });
});

/** Within a part of the store, the reader has come for that part, so it goes first. */
export const StorageView = component(({address}) => {
  const panels = [RoomPanel({key: 'room'}), BreakdownPanel({key: 'breakdown', address})];
  return 'resource' in address || 'namespace' in address ? panels.reverse() : panels;
});

export const LargestPanel = component(() => {
  const paging = {list: 'rows', limit: 5, weigh: ['keyBytes', 'valueBytes', 'historyBytes']};
  const columnsOf = ({weight}) => [
    {title: 'Resource', cell: ({resource}) => link({view: 'storage', resource}, resource)},
    {title: 'Size', isAmount: true, cell: (row) => bytes(sizeOf(row))},
    {title: 'Share', cell: (row) => div({class: 'meter'}, faint(percent(sizeOf(row) && sizeOf(row) / weight)), bar(['live', sizeOf(row) / weight]))},
  ];
  return Panel({
    title: 'What is filling etcd?',
    answer: useAnswer('page/reports/storage', {}, paging),
    draw: ({page}) => [
      grid({columns: columnsOf(page), rows: page.rows, keyOf: (row) => row.resource}),
      p(link({view: 'storage'}, `All ${counted(page.total, 'resource')}`), ' · ', link({view: 'waste'}, 'What could be deleted?'))],
  });
});
