// @ts-nocheck
// Answers the storage view from what a saved file holds, as the server would.

import {printable} from 'plimsoll';
import {sizeOf} from './storage-room.js';

const sum = (rows, figure) => rows.reduce((total, row) => total + figure(row), 0);

function within(rows, {resource, namespace}) {
  return rows.filter((row) => (resource ?? row.resource) === row.resource && (namespace === undefined || namespace === (row.namespace ?? '')));
}

function grouped(places, by) {
  const groups = new Map();
  for (const place of places) {
    const group = groups.get(place[by]) ?? {[by]: place[by], objects: 0, keyBytes: 0, valueBytes: 0, historyBytes: null};
    for (const figure of ['objects', 'keyBytes', 'valueBytes', 'historyBytes']) {
      if (place[figure] !== null) group[figure] += place[figure];
    }
    groups.set(place[by], group);
  }
  return [...groups.values()];
}

function orderOf(field) {
  if (!field) return (a, b) => sizeOf(b) - sizeOf(a);
  const {compare} = new Intl.Collator('en', {numeric: true});
  return (a, b) => typeof a[field] === 'number' ? b[field] - a[field] : compare(a[field] ?? '', b[field] ?? '');
}

/** `unsaved` has the count and the weight of the rows that the file lacks. */
function pageOf(all, by, {filter = '', sort, reverse, at, limit}, unsaved = {count: 0, weight: 0}) {
  const words = filter.toLowerCase().split(/[\s\p{Cf}]+/u);
  const rows = all.filter((row) => words.every((word) => printable(row[by] ?? '').toLowerCase().includes(word))).toSorted(orderOf(sort));
  if (reverse) rows.reverse();
  const last = Math.floor(Math.max(0, rows.length - 1) / limit) * limit;
  const offset = Math.min(Math.max(0, Number(at) || 0), last);
  // Whether the rows that the file lacks would match a filter is not known.
  const beyond = filter.trim() ? {count: 0, weight: 0} : unsaved;
  return {
    rows: rows.slice(offset, offset + limit), offset, total: rows.length,
    previous: Math.max(0, offset - limit), next: offset + limit, last,
    weight: sum(rows, sizeOf) + beyond.weight,
    weightAfter: sum(rows.slice(offset + limit), sizeOf) + beyond.weight,
    unlisted: beyond.count, saved: all.length, unsaved: unsaved.count,
  };
}

function keysPage({places, keys}, parameters, paging) {
  const here = within(keys, parameters);
  if (parameters.key !== undefined) return pageOf(here.filter((row) => row.key === parameters.key), 'key', paging);
  const whole = within(places, parameters);
  const unsaved = {count: sum(whole, (place) => place.keys) - here.length, weight: sum(whole, sizeOf) - sum(here, sizeOf)};
  return pageOf(here, 'key', paging, unsaved);
}

export function askingSaved(saved) {
  return async (route, parameters, paging) => {
    const {aim, behind, recording, store, places} = saved;
    if (route === 'page/keys') return {aim, behind, recording, totals: store.totals, page: keysPage(saved, parameters, paging)};
    if (route === 'page/places') return {behind, page: pageOf(places, 'resource', paging)};
    if (!paging.list) return {behind, recording, ...store};
    const by = parameters.by ?? 'resource';
    return {behind, recording, totals: store.totals, page: pageOf(grouped(within(places, parameters), by), by, paging)};
  };
}
