// @ts-nocheck
// What could be deleted, with the commands. They are fetched only when a row is opened.

import {
  Command, ListPanel, bytes, component, count, fragment, link, listState, pager, reason, reasonsIn, tags, useAnswer, useState,
} from 'plimsoll';

const {b, details, p, summary} = tags;

const ROUTE = 'page/reports/storage/waste';
const IDENTITY = ['code', 'resource', 'namespace', 'message'];

const CommandList = component(({row}) => {
  const state = listState({id: `${row.code}.${row.resource}.${row.namespace}`, limit: 3});
  const where = IDENTITY.map((field) => `${field}=${row[field] ?? ''}`);
  const {data, failure} = useAnswer(ROUTE, {}, {list: 'waste', where, open: 'commands', ...state.paging});
  if (!data) return p({class: failure ? 'error' : 'faint'}, failure?.message ?? 'Working it out…');
  return fragment(data.page.total > 1 && pager(state, data.page, 'command'), data.page.rows.map((text) => Command({text})));
});

const Commands = component(({row}) => {
  const [isOpen, setOpen] = useState(false);
  return details({onToggle: ({target}) => setOpen(target.open)}, summary('Commands'), isOpen && CommandList({row}));
});

function place({resource, namespace}) {
  return link({view: 'storage', resource, namespace: namespace ?? ''}, namespace ? `${resource} in ${namespace}` : resource);
}

const COLUMNS = [
  {title: 'Where', sort: 'namespace', cell: place},
  {title: 'What', sort: 'code', cell: (row) => [reason(row), row.code !== 'Dependents' && Commands({row})]},
  {title: 'Objects', sort: 'objects', isAmount: true, cell: (row) => count(row.objects)},
  {title: 'Frees', sort: 'reclaimableBytes', isAmount: true, cell: (row) => bytes(row.reclaimableBytes)},
];

const WITHHELD_COLUMNS = [
  {title: 'Where', sort: 'namespace', cell: place},
  {title: 'Why', sort: 'code', cell: reason},
  {title: 'Objects', sort: 'objects', isAmount: true, cell: (row) => count(row.objects)},
  {title: 'Size', sort: 'bytes', isAmount: true, cell: (row) => bytes(row.bytes)},
];

const keyOf = (row) => IDENTITY.map((field) => row[field]).join(' ');

const withheldPanel = () => ListPanel({
  id: 'withheld', title: 'What looks like waste, but stays?', noun: 'finding', sort: 'bytes', empty: 'Nothing was withheld.',
  route: ROUTE, paging: {list: 'withheld'}, columns: () => WITHHELD_COLUMNS, keyOf,
});

export const WasteView = component(() => fragment(ListPanel({
  title: 'What could be deleted?', noun: 'finding', sort: 'reclaimableBytes', empty: 'Nothing was found that can go.',
  route: ROUTE, paging: {list: 'waste', omit: 'commands', with: ['reclaimableBytes', 'reasons']},
  columns: () => COLUMNS,
  keyOf,
  above: ({reclaimableBytes}) => reclaimableBytes > 0 &&
    p(b(`${bytes(reclaimableBytes)} can go.`), ' Plimsoll deletes nothing itself. etcd reuses the space after its next compaction.'),
  below: reasonsIn,
}), withheldPanel()));
