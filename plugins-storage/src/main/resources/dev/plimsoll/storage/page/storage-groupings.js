// @ts-nocheck
// The ways to divide a store: what each row is called, and where it leads within a scope.

import {fullName, typeOf} from 'plimsoll';
import {keyAddress} from './storage-room.js';

const within = (scope) => ({view: 'storage', ...scope});
const orUnreadable = (row, name) => row.unreadable ? `(${row.unreadable})` : name;

export const GROUPINGS = {
  resource: {
    noun: 'resource',
    nameOf: (row) => row.resource,
    addressOf: (row, scope) => within({...scope, resource: row.resource}),
  },
  namespace: {
    noun: 'namespace',
    nameOf: (row) => row.namespace ?? '(no namespace)',
    addressOf: (row, scope) => within({...scope, namespace: row.namespace ?? ''}),
  },
  key: {
    noun: 'key',
    nameOf: (row) => row.key,
    addressOf: keyAddress,
  },
  writer: {
    noun: 'writer',
    nameOf: (row) => orUnreadable(row, row.writer ?? '(not known)'),
    addressOf: (row, scope) => !row.unreadable && within({...scope, writer: row.writer ?? ''}),
  },
  owner: {
    noun: 'owner',
    nameOf: (row) => orUnreadable(row, row.owner ? `${row.owner.kind} ${fullName(row.owner)}` : '(no owner)'),
    addressOf: ({owner}, scope, servesObjects) => owner && (servesObjects ?
      {view: 'object', type: typeOf(owner), namespace: owner.namespace, name: owner.name} :
      within({namespace: owner.namespace, by: 'key', filter: owner.name})),
  },
  family: {
    noun: 'name pattern',
    isWithinResource: true,
    nameOf: (row) => row.family ?? '(no name)',
    addressOf: ({resource, family}, scope) => within({...scope, resource, family: family ?? ''}),
  },
  field: {
    noun: 'field',
    isWithinResource: true,
    nameOf: (row) => orUnreadable(row, row.field),
    addressOf: ({resource}, scope) => within({...scope, resource, by: 'key'}),
  },
};
