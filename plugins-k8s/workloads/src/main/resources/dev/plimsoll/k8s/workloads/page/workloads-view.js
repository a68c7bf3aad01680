// @ts-nocheck
// Everything that runs pods, one workload's replicas and pods, and one pod's containers.

import {
  ListPanel, ObjectLink, Panel, badge, component, count, counted, facts, faint, isPartial, keyOfObject, nodeLink, objectWithKind,
  podLink, quantity, reason, reasonsIn, tags, useAnswer, verdict,
} from 'plimsoll';

const {code, li, ol, p} = tags;

const ROUTE = 'page/reports/replicas';

const known = (number) => number === null ? faint('–') : count(number);

function ready({readyReplicas, replicas}) {
  return readyReplicas !== null && readyReplicas < replicas ? badge('warning', `${count(readyReplicas)} of ${count(replicas)}`) : known(readyReplicas);
}

const COLUMNS = [
  {title: 'Workload', sort: 'name', cell: (row) => [ObjectLink({object: row}), row.reasons.map(reason)]},
  {title: 'Kind', sort: 'kind', cell: (row) => [row.kind, row.schedule && [' ', code(row.schedule)]]},
  {title: 'Wanted', sort: 'replicas', isAmount: true, cell: (row) => known(row.replicas)},
  {title: 'Current', sort: 'statusReplicas', isAmount: true, isMinor: true, cell: (row) => known(row.statusReplicas)},
  {title: 'Ready', sort: 'readyReplicas', isAmount: true, cell: ready},
];

function lead(data) {
  const {total, weight: short} = data.page;
  if (short) return verdict('warning', `${count(short)} of ${counted(total, 'workload')} ${short === 1 ? 'has' : 'have'} too few ready pods.`);
  return total > 0 && verdict(isPartial(data) ? 'plain' : 'good', `${counted(total, 'workload')}, and none reports too few ready pods.`);
}

export const WorkloadsView = component(({address: {namespace}}) => ListPanel({
  title: 'What is running?', noun: 'workload', lead,
  route: 'page/workloads', paging: {list: 'rows', where: namespace && `namespace=${namespace}`, omit: 'uid', weigh: 'isShort'},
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

const spelled = (side, resource) => side[resource] ? quantity(side[resource], resource) : faint('none');

function containerColumns({page: {rows}}) {
  const resources = new Set(['cpu', 'memory', ...rows.flatMap(({requests, limits}) => Object.keys({...requests, ...limits}))]);
  return [
    {title: 'Container', cell: ({name, role}) => [name, role !== 'main' && [' ', badge('plain', role)]]},
    ...[...resources].map((resource) => ({
      title: `${resource} request / limit`, isAmount: true, cell: ({requests, limits}) => [spelled(requests, resource), ' / ', spelled(limits, resource)],
    }))];
}

export const containersPanel = ({namespace, name}) => ListPanel({
  id: 'containers', title: 'Its containers', noun: 'container', route: 'page/containers', parameters: {namespace, name}, paging: {list: 'rows'},
  columns: containerColumns, keyOf: (container) => container.name,
});

export const OwnersPanel = component(({type, namespace, name}) => Panel({
  title: 'Its owners',
  answer: useAnswer('page/reports/owners', {object: `${type}/${name}`, namespace}, {list: 'owners', with: 'reasons'}),
  draw: (data) => [
    data.page.total + data.reasons.length === 0 && p({class: 'faint'}, 'It has no owner.'),
    ol({class: 'chain'}, data.page.rows.map((owner) => li(objectWithKind(owner)))),
    reasonsIn(data)],
}));
