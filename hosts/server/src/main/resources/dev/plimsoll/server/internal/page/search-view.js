// What the search box finds.

import {useServes} from './answer.js';
import {bytes} from './format.js';
import {component, tags} from './html.js';
import {ObjectLink, keyAddress, keyOfObject, link, useServesObjects} from './links.js';
import {ListPanel} from './list.js';
import {sizeOf} from './storage-room.js';
import {deletedMark, unsavedNotice} from './storage-view.js';

const OBJECT_COLUMNS = [
  {title: 'Object', cell: (object) => ObjectLink({object})},
  {title: 'Kind', cell: (object) => object.kind},
];

const KEY_COLUMNS = [
  {title: 'Key', sort: 'key', cell: (row) => [link(keyAddress(row), row.key), deletedMark(row)]},
  {title: 'Size', sort: '', isAmount: true, cell: (row) => bytes(sizeOf(row))},
];

export const SearchView = component(({address: {q: filter = ''}}) => {
  const servesObjects = useServesObjects();
  const serves = useServes();
  if (!filter.trim()) return tags.p({class: 'faint'}, 'Type some of a name. Every word must occur in it, in any case.');
  const found = {limit: 10, unfiltered: true, empty: 'Nothing matches.', paging: {list: 'rows', filter}};
  return [
    servesObjects && ListPanel({
      ...found, id: 'objects', title: 'Nodes, pods, workloads and VPAs', noun: 'object', route: 'page/search',
      columns: () => OBJECT_COLUMNS, keyOf: keyOfObject,
    }),
    serves('storage') && ListPanel({
      ...found, id: 'keys', title: 'Keys', noun: 'key', route: 'page/keys',
      columns: () => KEY_COLUMNS, keyOf: (row) => row.key, above: ({page}) => unsavedNotice(page),
    }),
  ];
});
