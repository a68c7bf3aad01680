// @ts-nocheck
// One key, and the bytes of one object.

import {
  Command, ListPanel, ObjectLink, Panel, aimedEtcdctl, bytes, component, facts, fragment, kubectl, link, quoted, quotedBytes,
  tags, useAnswer, useServesObjects,
} from 'plimsoll';
import {keyAddress, sizeOf} from './storage-room.js';
import {deletedMark, keyName, unsavedNotice} from './storage-view.js';

const {bdi, p} = tags;

/** The keys that are no Kubernetes objects count towards a label in parentheses. */
function objectOf({resource, namespace, key, keyBase64}) {
  return resource.startsWith('(') || keyBase64 ? null : {resource, namespace, name: key.slice(key.lastIndexOf('/') + 1)};
}

/** No argument can hold a zero byte, so such a key is asked for by what comes before it. */
function etcdctlGet(aim, {key, keyBase64}) {
  const all = keyBase64 ? Uint8Array.from(atob(keyBase64), (byte) => byte.charCodeAt(0)) : new TextEncoder().encode(key);
  const zero = all.indexOf(0);
  return `${aimedEtcdctl(aim)} get ${zero < 0 ? `-- ${keyBase64 ? quotedBytes(all) : quoted(key)}` : `--prefix -- ${quotedBytes(all.slice(0, zero))}`}`;
}

function figures(row, more) {
  const {resource, namespace} = row;
  return facts({
    'Key': [bdi(keyName(row.key)), deletedMark(row)],
    'Value': row.objects === 0 ? 'None. Its history stays until etcd is compacted.' : bytes(row.valueBytes),
    'History': row.historyBytes !== null && bytes(row.historyBytes),
    'Written at revision': row.revision,
    'Counted under': [
      link({view: 'storage', resource}, resource),
      namespace && [' › ', link({view: 'storage', resource, namespace}, namespace)]],
    ...more,
  });
}

const KeyPanel = component(({title, parameters, draw}) => Panel({
  title,
  answer: useAnswer('page/keys', parameters, {list: 'rows', limit: 1}),
  draw: ({aim, page: {rows: [row]}}) => row ? draw(row, aim) : p({class: 'faint'}, 'The store has no such key.'),
}));

export function bytesPanel({resource, namespace = '', name}) {
  return KeyPanel({title: 'Its bytes in etcd', parameters: {resource, namespace, name}, draw: (row) => figures(row)});
}

export const KeyView = component(({address: {resource, namespace, key = ''}}) => {
  const servesObjects = useServesObjects();

  function draw(row, aim) {
    if (row.objects === 0) return figures(row);
    const object = objectOf(row);
    return fragment(
        figures(row, {Object: object && servesObjects && ObjectLink({object, type: row.resource})}),
        Command({text: object ? kubectl(aim, 'get', object, '-o yaml --show-managed-fields') : etcdctlGet(aim, row)}));
  }

  return KeyPanel({title: 'One key', parameters: {resource, namespace, key}, draw});
});

const KEY_COLUMNS = [
  {title: 'Key', sort: 'key', cell: (row) => [link(keyAddress(row), keyName(row.key)), deletedMark(row)]},
  {title: 'Size', sort: '', isAmount: true, cell: (row) => bytes(sizeOf(row))},
];

export function foundKeysPanel(found) {
  return ListPanel({
    ...found, id: 'keys', title: 'Keys', noun: 'key', route: 'page/keys', columns: () => KEY_COLUMNS, keyOf: (row) => row.key,
    above: ({page}) => unsavedNotice(page),
  });
}
