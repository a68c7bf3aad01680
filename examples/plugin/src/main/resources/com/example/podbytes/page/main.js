import {ListPanel, bytes, count, keyOfObject, objectWithKind} from 'plimsoll';

/** @typedef {{namespace: string, kind: string, name: string, pods: number, bytes: number}} Row */

/** @type {import('plimsoll').Column<Row>[]} */
const COLUMNS = [
  {title: 'Workload', sort: 'name', cell: objectWithKind},
  {title: 'Pods', sort: 'pods', isAmount: true, cell: (row) => count(row.pods)},
  {title: 'Stored', sort: 'bytes', isAmount: true, cell: (row) => bytes(row.bytes)},
];

/** @param {number} limit */
const largest = (limit) => ListPanel({
  id: 'podBytes', title: 'Whose pods fill etcd?', noun: 'workload', sort: 'bytes', limit,
  route: 'page/reports/pod-bytes', paging: {list: 'rows'}, columns: () => COLUMNS, keyOf: keyOfObject,
});

/** @type {import('plimsoll').Extension} */
export default {
  views: {podBytes: {title: 'Pod bytes', reports: ['pod-bytes'], draw: () => largest(25)}},
  panels: {overviewBelow: () => largest(3)},
};
