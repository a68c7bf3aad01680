// What could be deleted, and the script that would delete it.

import {ListPanel, Script, bytes, component, count, counted, field, isPartial, link, reason, reasonsIn, verdict} from 'plimsoll';

/** @typedef {import('plimsoll').Reason & {resource: string, namespace: string | null, objects: number, reclaimableBytes: number, bytes: number}} Row */

/**
 * @param {string} title
 * @param {string} sizeTitle
 * @param {'reclaimableBytes' | 'bytes'} size
 * @returns {import('plimsoll').Column<Row>[]}
 */
const columnsOf = (title, sizeTitle, size) => [
  {title: 'Where', sort: 'namespace', cell: ({resource, namespace}) =>
    link({view: 'storage', resource, namespace: namespace ?? ''}, namespace ? `${resource} in ${namespace}` : resource)},
  {title, sort: 'code', cell: reason},
  {title: 'Objects', sort: 'objects', isAmount: true, isMinor: true, cell: (row) => count(row.objects)},
  {title: sizeTitle, sort: size, isAmount: true, cell: (row) => bytes(row[size])},
];

/** @param {Row} row */
const keyOf = ({code, resource, namespace, message}) => [code, resource, namespace, message].join(' ');

/**
 * @param {{reclaimableBytes: number, page: import('plimsoll').Page<Row>, behind: []}} data
 * @param {object} parameters
 */
function summary(data, parameters) {
  if (data.page.total === 0) return !isPartial(data) && verdict('good', 'Nothing was found that can go.');
  return [
    verdict('plain', `${bytes(data.reclaimableBytes)} can go, in ${counted(data.page.weight, 'object')}.`,
        'Plimsoll deletes nothing itself. The script skips any object that has changed since it was read, and etcd reuses the space after its next compaction.'),
    Script({
      key: JSON.stringify(parameters), name: 'delete-waste.sh', request: ['page/scripts/storage/waste', parameters, {with: 'script'}],
      textOf: (/** @type {{script: string}} */ {script}) => script,
    })];
}

// The options narrow the script too, which a filter would not.
export const WasteView = component((/** @type {{address: import('plimsoll').Address}} */ {address}) => {
  const {keep, olderThan, namespace} = address;
  const parameters = {keep, olderThan, namespace};
  const shared = {noun: 'finding', route: 'page/reports/storage/waste', parameters, keyOf};
  return [
    ListPanel({
      ...shared, title: 'What could be deleted?', sort: 'reclaimableBytes', unfiltered: true, empty: '',
      paging: {list: 'waste', omit: 'commands', weigh: 'objects', with: ['reclaimableBytes', 'reasons']},
      lead: (/** @type {Parameters<typeof summary>[0]} */ data) => summary(data, parameters),
      controls: [
        field('Namespace', 'namespace', address, {placeholder: 'all', size: 14}),
        field('Revisions to keep', 'keep', address, {placeholder: '3', size: 3}),
        field('Older than', 'olderThan', address, {placeholder: 'any age', size: 7})],
      columns: () => columnsOf('What', 'Frees', 'reclaimableBytes'), below: reasonsIn,
    }),
    ListPanel({
      ...shared, id: 'withheld', title: 'What looks like waste, but stays?', sort: 'bytes', isOptional: true,
      paging: {list: 'withheld'}, columns: () => columnsOf('Why', 'Size', 'bytes'),
    })];
});
