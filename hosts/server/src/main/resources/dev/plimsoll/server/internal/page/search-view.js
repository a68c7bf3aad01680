// @ts-nocheck
// What the search box finds.

import {slot} from './extensions.js';
import {component, tags} from './html.js';
import {ObjectLink, keyOfObject, useServesObjects} from './links.js';
import {ListPanel} from './list.js';

const OBJECT_COLUMNS = [
  {title: 'Object', cell: (object) => ObjectLink({object})},
  {title: 'Kind', cell: (object) => object.kind},
];

export const SearchView = component(({address: {q: filter = ''}}) => {
  const servesObjects = useServesObjects();
  if (!filter.trim()) return tags.p({class: 'faint'}, 'Type some of a name. Every word must occur in it, in any case.');
  const found = {limit: 10, unfiltered: true, empty: 'Nothing matches.', paging: {list: 'rows', filter}};
  return [
    servesObjects && ListPanel({
      ...found, id: 'objects', title: 'Objects', noun: 'object', route: 'page/search',
      columns: () => OBJECT_COLUMNS, keyOf: keyOfObject,
    }),
    slot('search', found),
  ];
});
