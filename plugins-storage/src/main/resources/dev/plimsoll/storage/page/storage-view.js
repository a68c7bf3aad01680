// @ts-nocheck
// What is filling etcd: a map beside a ranked list.

import {
  Panel, Source, Treemap, UNARRANGED, badge, bar, breakable, bytes, capitalised, change, choice, component, count, counted,
  detail, faint, filterBox, fragment, grid, link, listState, nothing, pager, percent, tags, toolbar, useAnswer, useContext,
  useServesObjects,
} from 'plimsoll';
import {GROUPINGS} from './storage-groupings.js';
import {RoomPanel, legend, sizeOf} from './storage-room.js';

const {bdi, div, p} = tags;

const SAVED_GROUPINGS = ['resource', 'namespace', 'key'];
const GROUP_PAGING = {weigh: ['keyBytes', 'valueBytes', 'historyBytes'], omit: ['averageBytes', 'listSeats', 'writesPerSecond']};

export const deletedMark = (row) => row.objects === 0 && row.historyBytes > 0 && [' ', badge('warning', 'deleted')];

const step = (scope, text) => ({text, address: {view: 'storage', ...scope}});

/** @type {(address: Record<string, string>) => {text: string}[]} */
export function trailOf({resource, namespace, writer, family}) {
  return [
    step({}, 'Storage'),
    resource !== undefined && step({resource}, resource),
    namespace !== undefined && step({resource, namespace}, namespace || '(no namespace)'),
    writer !== undefined && [step({resource, namespace, by: 'writer'}, 'Writers'), {text: writer || '(not known)'}],
    family !== undefined && [step({resource, namespace, by: 'family'}, 'Families'), {text: family}],
  ].flat().filter(Boolean);
}

const factsOf = (row) => [bytes(sizeOf(row)), row.historyBytes > 0 && `${bytes(row.historyBytes)} history`].filter(Boolean).join(' · ');

/** Returns the tiles within a resource's or a namespace's: its largest places, and what they leave. */
function partsOf({row, size, address}, by, places) {
  const other = by === 'resource' ? 'namespace' : 'resource';
  const own = places.filter((place) => place[by] === row[by]);
  const parts = own.map((place) => ({
    name: GROUPINGS[other].nameOf(place), size: sizeOf(place), history: place.historyBytes, facts: factsOf(place),
    address: {view: 'storage', resource: place.resource, namespace: place.namespace ?? ''},
  }));
  const rest = parts.reduce((left, part) => left - part.size, size);
  // The two answers are of different moments, so a sliver that is left means nothing.
  return own.some((place) => place[other]) ? [...parts, ...rest > size / 100 ? [{name: 'others', isRest: true, size: rest, facts: bytes(rest), address}] : []] : undefined;
}

const mapLegend = (entries, hasRest) =>
  legend([['live', 'Live'], entries.some((entry) => entry.history) && ['history', 'History'], hasRest && ['rest', 'Smaller ones together']].filter(Boolean));

const NestedMap = component(({by, entries, rest}) => {
  const places = useAnswer('page/places', {}, {list: 'rows', limit: 200}).data?.page.rows ?? [];
  return Treemap({tiles: [...entries.map((entry) => ({...entry, parts: partsOf(entry, by, places)})), ...rest]});
});

/** Adds to each row what both the map and the list show of it. */
function entriesOf({rows}, by, scope, servesObjects) {
  const {nameOf, addressOf} = GROUPINGS[by];
  return rows.map((row) => ({
    row,
    key: `${row.resource} ${nameOf(row)} ${row.owner?.uid}`,
    name: nameOf(row),
    size: sizeOf(row),
    history: row.historyBytes,
    address: addressOf(row, scope, servesObjects),
    facts: factsOf(row),
    brief: by === 'resource' ? row.resource.split('.')[0] : undefined,
  }));
}

/** Returns the tile for all that follows this page. It leads to the next, if there is one. */
function restOf({offset, rows, total, weightAfter, unlisted = 0}, next) {
  const listed = total - offset - rows.length;
  const address = listed > 0 ? next : null;
  const name = `${count(listed + unlisted)} more`;
  return listed + unlisted > 0 ? [{isRest: true, name, facts: bytes(weightAfter), size: weightAfter, address}] : [];
}

/** A share is always of the whole store. A bar sets a row beside the largest of its page. */
function sizeColumns(rows, totals) {
  const most = Math.max(...rows.map(sizeOf));
  return [
    {title: 'Size', sort: '', isAmount: true, cell: ({size}) => div({class: 'size'}, bar(size / most), bytes(size))},
    {title: 'Of the store', isAmount: true, cell: ({size}) => faint(percent(size && size / sizeOf(totals)))},
  ];
}

/** Keys in one list mostly start alike, so the last part stands out. */
export function keyName(key) {
  const cut = key.lastIndexOf('/') + 1;
  return [faint(breakable(key.slice(0, cut))), tags.wbr(), key.slice(cut)];
}

function columnsOf(by, {page: {rows}, totals}) {
  const figure = (title, field, spell) => rows.some((row) => row[field]) &&
    {title, sort: field, isAmount: true, isMinor: true, cell: ({row}) => row[field] ? spell(row[field]) : faint('–')};
  const cell = ({row, name, address}) => [
    address ? link(address, by === 'key' ? keyName(name) : breakable(name)) : bdi(name),
    by === 'key' && deletedMark(row), GROUPINGS[by].isWithinResource && detail(row.resource)];
  return [
    {title: capitalised(by), sort: by === 'owner' ? 'owner,name' : by, cell},
    by !== 'key' && figure('Keys', 'objects', count),
    figure('Written', 'writtenBytesPerSecond', (rate) => `${bytes(rate)}/s`),
    figure('History', 'historyBytes', bytes),
    ...sizeColumns(rows, totals),
  ];
}

export function unsavedNotice({saved, unsaved}) {
  return unsaved > 0 && p({class: 'notice warning'},
      `This file holds only ${count(saved)} of the ${counted(saved + unsaved, 'key')} here. It keeps the largest of the whole store.`);
}

const regroup = (chosen) => change({by: chosen, filter: null, writer: null, family: null, ...UNARRANGED});

const BreakdownPanel = component(({address}) => {
  const {savedAt} = useContext(Source);
  const servesObjects = useServesObjects();
  const scope = {resource: address.resource, namespace: address.namespace};
  const offered = savedAt ? SAVED_GROUPINGS : Object.keys(GROUPINGS);
  const usual = scope.resource === undefined ? 'resource' : scope.namespace === undefined ? 'namespace' : 'key';
  const only = {writer: address.writer, family: address.family};
  const by = (only.writer ?? only.family) !== undefined ? 'key' : offered.includes(address.by) ? address.by : usual;
  const {noun} = GROUPINGS[by];
  const state = listState();
  const answer = useAnswer(...by === 'key' ?
    ['page/keys', {...scope, ...only}, {list: 'rows', with: 'totals', ...state.paging}] :
    ['page/reports/storage', {by: by === 'resource' ? null : by, ...scope}, {list: 'rows', with: 'totals', ...state.paging, ...GROUP_PAGING}]);

  function map(page, entries) {
    const rest = restOf(page, state.addressWith({at: page.next}));
    const isNested = ['resource', 'namespace'].includes(by) && (scope.resource ?? scope.namespace) === undefined;
    return div({class: 'map'}, div(
        isNested ? NestedMap({by, entries, rest}) : Treemap({tiles: [...entries, ...rest]}),
        mapLegend(entries, isNested || rest.length > 0)));
  }

  function draw(data) {
    const {page} = data;
    const entries = entriesOf(page, by, scope, servesObjects);
    return fragment(
        unsavedNotice(page),
        page.total === 0 ? !page.unsaved && nothing(data, state, noun, 'No keys are here.') : div({class: 'map-and-list'},
            div(grid({columns: columnsOf(by, data), rows: entries, keyOf: (entry) => entry.key, state}), pager(state, page, noun)),
            map(page, entries)));
  }

  const groupings = Object.fromEntries(offered.map((name) => [name, capitalised(name)]));
  return Panel({
    title: 'What is filling etcd?', answer, draw,
    controls: toolbar(choice('By', groupings, by, regroup), filterBox(state, noun)),
  });
});

/** Within a part of the store, the reader has come for that part, so it goes first. */
export const StorageView = component(({address}) => {
  const panels = [RoomPanel({key: 'room'}), BreakdownPanel({key: 'breakdown', address})];
  return trailOf(address).length > 1 ? panels.toReversed() : panels;
});

export const LargestPanel = component(() => Panel({
  title: 'What is filling etcd?',
  answer: useAnswer('page/reports/storage', {}, {list: 'rows', limit: 12, with: 'totals', ...GROUP_PAGING}),
  draw({page, totals}) {
    const entries = entriesOf(page, 'resource', {});
    const columns = [{title: 'Resource', cell: ({name, address}) => link(address, breakable(name))}, ...sizeColumns(page.rows, totals)];
    return [
      div({class: 'largest'},
          grid({columns, rows: entries.slice(0, 4), keyOf: (entry) => entry.key}), mapLegend(entries, true),
          NestedMap({by: 'resource', entries, rest: restOf(page, {view: 'storage'})})),
      p(link({view: 'storage'}, `All ${counted(page.total, 'resource')}`), ' · ', link({view: 'waste'}, 'What could be deleted?'))];
  },
}));
