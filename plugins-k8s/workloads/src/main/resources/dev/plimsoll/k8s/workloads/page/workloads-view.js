// @ts-nocheck
// Everything that scales, and one workload's replicas and pods.

import {
  ListPanel, ObjectLink, Panel, badge, component, count, facts, faint, keyOfObject, link, nodeLink, objectWithKind, podLink,
  reason, reasonsIn, tags, useAnswer,
} from 'plimsoll';

const {code, li, ol, p} = tags;

const ROUTE = 'page/reports/replicas';

const known = (number) => number === null ? faint('–') : count(number);

function ready({readyReplicas, replicas}) {
  return readyReplicas !== null && readyReplicas < replicas ? badge('warning', `${count(readyReplicas)} of ${count(replicas)}`) : known(readyReplicas);
}

const COLUMNS = [
  {title: 'Workload', sort: 'name', cell: (row) => [ObjectLink({object: row}), row.reasons.map(reason)]},
  {title: 'Kind', sort: 'kind', cell: (row) => row.kind},
  {title: 'Wanted', sort: 'replicas', isAmount: true, cell: (row) => known(row.replicas)},
  {title: 'Current', sort: 'statusReplicas', isAmount: true, cell: (row) => known(row.statusReplicas)},
  {title: 'Ready', sort: 'readyReplicas', isAmount: true, cell: ready},
];

export const WorkloadsView = component(({address: {namespace}}) => ListPanel({
  title: namespace ? `The workloads of ${namespace}` : 'What is running?', noun: 'workload',
  route: ROUTE, paging: {list: 'workloads', where: namespace && `namespace=${namespace}`, omit: ['uid', 'selector']},
  above: () => namespace && p(link({view: 'workloads'}, 'Show every namespace')),
  columns: () => COLUMNS,
  keyOf: keyOfObject,
}));

export const ReplicasPanel = component(({type, namespace, name}) => Panel({
  title: 'Its replicas',
  answer: useAnswer(ROUTE, {object: `${type}/${name}`, namespace}, {list: 'workloads'}),
  draw: ({page: {rows: [row]}}) => [
    facts({Wanted: known(row.replicas), Current: known(row.statusReplicas), Ready: ready(row), Selector: row.selector && code(row.selector)}),
    row.reasons.map(reason)],
}));

const POD_COLUMNS = [
  {title: 'Pod', sort: 'name', cell: podLink},
  {title: 'Phase', sort: 'phase', cell: (pod) => pod.phase ?? faint('–')},
  {title: 'Node', sort: 'node', cell: (pod) => pod.node ? nodeLink(pod.node) : badge('warning', 'no node')},
];

export function podsPanel({type, namespace, name}) {
  return ListPanel({
    id: 'pods', title: 'Its pods', noun: 'pod', limit: 10,
    route: 'page/pods', parameters: {object: `${type}/${name}`, namespace}, paging: {list: 'rows', omit: 'uid', with: 'reasons'},
    columns: () => POD_COLUMNS, keyOf: keyOfObject, below: reasonsIn,
  });
}

export const OwnersPanel = component(({type, namespace, name}) => Panel({
  title: 'Its owners',
  answer: useAnswer('page/reports/owners', {object: `${type}/${name}`, namespace}, {list: 'owners', with: 'reasons'}),
  draw: (data) => [
    data.page.total + data.reasons.length === 0 && p({class: 'faint'}, 'It has no owner.'),
    ol({class: 'chain'}, data.page.rows.map((owner) => li(objectWithKind(owner)))),
    reasonsIn(data)],
}));
